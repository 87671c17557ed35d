// A probe states a number by naming Measured<probe, aspect, number>. The compiler prints that in a message,
// so one run without code generation gives all numbers, whichever other probes fail.
#pragma once
#include <type_traits>

namespace sweep {
#ifdef __NVCC__  // its device pass reads host functions, but gives no warnings for them
template <int Probe, int Aspect, long long Number> struct Measured;
#else
template <int Probe, int Aspect, long long Number> struct [[deprecated]] Measured {};
#endif

// A class of types, times 1000, and for numbers their size. Go reads it in describeType.
template <class T> struct Size : std::integral_constant<int, sizeof(T)> {};
template <> struct Size<void> : std::integral_constant<int, 0> {};
template <class Given, class T = typename std::remove_cv<typename std::remove_all_extents<typename std::remove_reference<Given>::type>::type>::type,
          int Bytes = Size<typename std::conditional<std::is_arithmetic<T>::value, T, void>::type>::value>
struct Type : std::integral_constant<int, std::is_void<T>::value             ? 0
                                          : std::is_same<T, bool>::value     ? 1000
                                          : std::is_floating_point<T>::value ? 2000 + Bytes
                                          : std::is_signed<T>::value         ? 3000 + Bytes
                                          : std::is_unsigned<T>::value       ? 4000 + Bytes
                                          : std::is_enum<T>::value           ? 5000
                                          : std::is_pointer<T>::value        ? 6000
                                                                             : 7000> {};

template <class T, bool = std::is_floating_point<T>::value> struct Value {
  __attribute__((host, device)) static constexpr long long of(T x) { return static_cast<long long>(x); }
};
template <class T> struct Value<T, true> {
  __attribute__((host, device)) static constexpr long long of(double x) { return __builtin_bit_cast(long long, x); }
};
using Kernel = void(int);
struct SizeOfBlock {
  __attribute__((host, device)) unsigned long operator()(int) const { return 0; }
};
}  // namespace sweep

// The field's name comes in two pieces, since conversion would take a bare warpSize for the variable.
#define SWEEP_OFFSET(Struct, start, rest) __builtin_offsetof(Struct, start##rest)
