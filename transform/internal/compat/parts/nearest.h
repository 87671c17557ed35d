// Arithmetic that rounds to the nearest value, once. HIP's is fused with the operation beside it, or only estimates.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_NEAREST)
#define HIPSHIFT_PART_NEAREST
namespace hipshift {
#if HIPSHIFT_AMD_KERNELS
#define HIPSHIFT_UNFUSED(name, op)                                                            \
  HIPSHIFT_DEVICE float f##name##_rn(float a, float b) { HIPSHIFT_EXACT_FP return a op b; } \
  HIPSHIFT_DEVICE double d##name##_rn(double a, double b) { HIPSHIFT_EXACT_FP return a op b; }
HIPSHIFT_UNFUSED(add, +)
HIPSHIFT_UNFUSED(sub, -)
HIPSHIFT_UNFUSED(mul, *)
#undef HIPSHIFT_UNFUSED

HIPSHIFT_DEVICE float fsqrt_rn(float x) { return __builtin_sqrtf(x); }
HIPSHIFT_DEVICE float frsqrt_rn(float x) { return static_cast<float>(1 / ::sqrt(static_cast<double>(x))); }
#else
// @forwards
#endif
}  // namespace hipshift
#endif
