// What the generated cases use, under nvcc and under hipcc.
#pragma once
#include <type_traits>

#ifdef __clang__
#define KEPT __attribute__((used))
#else
#define KEPT
#endif

using below32 = int;

template <class T> __device__ inline T take(const char*& in) {
  T value;
  memcpy(static_cast<void*>(&value), in, sizeof value);
  in += sizeof value;
  return value;
}

template <class T> __device__ inline void put(char*& out, T value) {
  memcpy(out, static_cast<const void*>(&value), sizeof value);
  out += sizeof value;
}

template <class T> __device__ inline T* holding(void* cell, T value) { return &(*static_cast<T*>(cell) = value); }

// The type that an expression goes on computing in. Nothing tells bool from int there, or long from long long.
template <class T, bool = std::is_integral<T>::value> struct promoted { using type = T; };
template <class T> struct promoted<T, true> {
  using type = std::integral_constant<int, sizeof(+T()) * 2 + std::is_signed<decltype(+T())>::value>;
};

// Writes whether a result has the type that CUDA declares, and then the result.
template <class Declared, class Actual> __device__ inline void put_checked(char*& out, Actual value) {
  put<bool>(out, std::is_same<typename promoted<Declared>::type, typename promoted<Actual>::type>::value);
  put<Declared>(out, value);
}
