// Conversions that give the nearest end of their range for a value outside it. HIP's are casts, whose result is then undefined.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_SATURATING)
#define HIPSHIFT_PART_SATURATING
namespace hipshift {
#if HIPSHIFT_AMD_KERNELS
#define HIPSHIFT_TO_INTEGER(name, T, mode)                                                                      \
  HIPSHIFT_DEVICE T float2##name##_##mode(float x) { return detail::to_integer<T>(x, detail::rounding::mode); } \
  HIPSHIFT_DEVICE T double2##name##_##mode(double x) { return detail::to_integer<T>(x, detail::rounding::mode); }
#define HIPSHIFT_TO_INTEGERS(mode)          \
  HIPSHIFT_TO_INTEGER(int, int, mode)       \
  HIPSHIFT_TO_INTEGER(uint, unsigned, mode) \
  HIPSHIFT_TO_INTEGER(ll, long long, mode)  \
  HIPSHIFT_TO_INTEGER(ull, unsigned long long, mode)
HIPSHIFT_TO_INTEGERS(rn)
HIPSHIFT_TO_INTEGERS(rz)
HIPSHIFT_TO_INTEGERS(ru)
HIPSHIFT_TO_INTEGERS(rd)
#undef HIPSHIFT_TO_INTEGER
#undef HIPSHIFT_TO_INTEGERS

HIPSHIFT_DEVICE float saturatef(float x) { return detail::saturated(x); }
#else
// @forwards
#endif
}  // namespace hipshift
#endif
