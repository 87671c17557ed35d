// Conversions of half. Needs <hip/hip_fp16.h> first.
#if defined(__cplusplus) && defined(HIP_INCLUDE_HIP_HIP_FP16_H) && !defined(HIPSHIFT_PART_HALF)
#define HIPSHIFT_PART_HALF
namespace hipshift {
#ifndef __HIP_PLATFORM_NVIDIA__
HIPSHIFT_HOST_DEVICE __half double2half(double x) { return __float2half(detail::round_to_odd(x)); }
HIPSHIFT_HOST_DEVICE signed char half2char_rz(__half x) {
  return detail::to_integer<signed char>(__half2float(x), detail::rounding::rz);
}
HIPSHIFT_HOST_DEVICE unsigned char half2uchar_rz(__half x) {
  return detail::to_integer<unsigned char>(__half2float(x), detail::rounding::rz);
}
#else
// @forwards
#endif
}  // namespace hipshift
#endif
