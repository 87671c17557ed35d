// Overloads of global functions that CUDA has and HIP lacks. They are templates, so that HIP's own win where they exist.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_OVERLOADS)
#define HIPSHIFT_PART_OVERLOADS
#if HIPSHIFT_AMD_KERNELS
namespace hipshift {
namespace detail {
template <class A, class B>
using arithmetic = typename std::enable_if<std::is_arithmetic<A>::value && std::is_arithmetic<B>::value, decltype(A() + B())>::type;
template <class T> using half_or_bfloat = typename std::enable_if<is_half_or_bfloat<T>::value, T>::type;

template <class T> HIPSHIFT_DEVICE T add_by_exchange(T* p, T value) {
  using Bits = typename std::conditional<sizeof(T) == 2, unsigned short, unsigned>::type;
  Bits* bits = reinterpret_cast<Bits*>(p);
  Bits old = __atomic_load_n(bits, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(bits, &old, bit_cast<Bits>(T(bit_cast<T>(old) + value)), true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {}
  return bit_cast<T>(old);
}
}  // namespace detail
}  // namespace hipshift

// HIP's host has these for int alone, and would cut a float or a size_t down to one without a word.
// Its device turns mixed integers into doubles. As in CUDA, a NaN loses to a number.
template <class A, class B>
HIPSHIFT_PREFERRED __host__ __device__ constexpr hipshift::detail::arithmetic<A, B> (min)(A a, B b) {
  return decltype(a + b)(b) < decltype(a + b)(a) || a != a ? b : a;
}
template <class A, class B>
HIPSHIFT_PREFERRED __host__ __device__ constexpr hipshift::detail::arithmetic<A, B> (max)(A a, B b) {
  return decltype(a + b)(a) < decltype(a + b)(b) || a != a ? b : a;
}

template <class T, class Result = typename std::conditional<std::is_same<T, float>::value, float, double>::type>
__host__ inline hipshift::detail::arithmetic<Result, T> rsqrt(T x) {
  return static_cast<Result>(1 / __builtin_sqrt(x));
}
template <class T> __host__ inline float rsqrtf(T x) { return rsqrt(static_cast<float>(x)); }

template <class T> HIPSHIFT_DEVICE hipshift::detail::half_or_bfloat<T> atomicAdd(T* p, hipshift::detail::converted<T> value) {
  return hipshift::detail::add_by_exchange(p, value);
}
template <class T>
HIPSHIFT_DEVICE typename std::enable_if<std::is_same<T, unsigned short>::value, T>::type atomicCAS(
    T* p, hipshift::detail::converted<T> expected, hipshift::detail::converted<T> value) {
  __atomic_compare_exchange_n(p, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

template <class T> HIPSHIFT_DEVICE hipshift::detail::half_or_bfloat<T> __ldg(const T* p) { return *p; }
template <class T, typename std::enable_if<std::is_same<T, ushort4>::value, int>::type = 0> HIPSHIFT_DEVICE T __ldg(const T* p) { return *p; }
#endif
#endif
