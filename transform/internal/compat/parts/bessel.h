// The modified Bessel function of order 1, which is odd. HIP's gives NaN for a large negative double.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_BESSEL)
#define HIPSHIFT_PART_BESSEL
namespace hipshift {
#if HIPSHIFT_AMD_KERNELS
HIPSHIFT_DEVICE double cyl_bessel_i1(double x) { return __builtin_copysign(::cyl_bessel_i1(__builtin_fabs(x)), x); }
HIPSHIFT_DEVICE float cyl_bessel_i1(float x) { return ::cyl_bessel_i1f(x); }
#else
// @forwards
#endif
}  // namespace hipshift
#endif
