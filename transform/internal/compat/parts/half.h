// Conversions of half. Needs <hip/hip_fp16.h> first.
#if defined(__cplusplus) && defined(HIP_INCLUDE_HIP_HIP_FP16_H) && !defined(HIPSHIFT_PART_HALF)
#define HIPSHIFT_PART_HALF
namespace hipshift {
#ifndef __HIP_PLATFORM_NVIDIA__
namespace detail {
// Takes the nearest half, and steps once if that lies on the wrong side.
HIPSHIFT_HOST_DEVICE __half to_half(float x, rounding mode) {
  const __half nearest = __float2half(x);
  const unsigned short bits = bit_cast<unsigned short>(nearest);
  const float exact = __builtin_fabsf(x), rounded = __builtin_fabsf(__half2float(nearest));
  const bool outward = mode == (bits >> 15 ? rounding::rd : rounding::ru);
  return bit_cast<__half>(static_cast<unsigned short>(outward ? bits + (rounded < exact) : bits - (rounded > exact)));
}
}  // namespace detail

HIPSHIFT_HOST_DEVICE __half double2half(double x) { return __float2half(detail::round_to_odd(x)); }

#define HIPSHIFT_FROM_HALF(name, T, mode) \
  HIPSHIFT_HOST_DEVICE T half2##name##_##mode(__half x) { return detail::to_integer<T>(__half2float(x), detail::rounding::mode); }
#define HIPSHIFT_INTEGERS(define, mode)  \
  define(short, short, mode)             \
  define(ushort, unsigned short, mode)   \
  define(int, int, mode)                 \
  define(uint, unsigned, mode)           \
  define(ll, long long, mode)            \
  define(ull, unsigned long long, mode)
// An integer that a float does not hold is far too large for a half.
#define HIPSHIFT_TO_HALF(name, T, mode) \
  HIPSHIFT_HOST_DEVICE __half name##2half_##mode(T x) { return detail::to_half(static_cast<float>(x), detail::rounding::mode); }
#define HIPSHIFT_DIRECTED(mode)               \
  HIPSHIFT_TO_HALF(float, float, mode)        \
  HIPSHIFT_INTEGERS(HIPSHIFT_TO_HALF, mode)   \
  HIPSHIFT_INTEGERS(HIPSHIFT_FROM_HALF, mode)
HIPSHIFT_DIRECTED(rz)
HIPSHIFT_DIRECTED(ru)
HIPSHIFT_DIRECTED(rd)
HIPSHIFT_INTEGERS(HIPSHIFT_FROM_HALF, rn)
HIPSHIFT_FROM_HALF(char, signed char, rz)
HIPSHIFT_FROM_HALF(uchar, unsigned char, rz)
#undef HIPSHIFT_FROM_HALF
#undef HIPSHIFT_INTEGERS
#undef HIPSHIFT_TO_HALF
#undef HIPSHIFT_DIRECTED
#else
// @forwards
#endif
}  // namespace hipshift
#endif
