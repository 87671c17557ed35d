// Complex quotients and magnitudes. HIP squares the operands, which overflows long before the result does.
// Needs <hip/hip_complex.h> first.
#if defined(__cplusplus) && defined(HIP_INCLUDE_HIP_HIP_COMPLEX_H) && !defined(HIPSHIFT_PART_COMPLEX)
#define HIPSHIFT_PART_COMPLEX
#include <math.h>
namespace hipshift {
namespace detail {
// Dividing both by the size of the divisor leaves the quotient as it is, and brings the squares near 1.
template <class T, class Complex> HIPSHIFT_HOST_DEVICE Complex quotient(Complex a, Complex b) {
  const T shrink = 1 / (static_cast<T>(::fabs(b.x)) + static_cast<T>(::fabs(b.y)));
  const T ax = a.x * shrink, ay = a.y * shrink, bx = b.x * shrink, by = b.y * shrink;
  const T by_square = 1 / (bx * bx + by * by);
  a.x = (ax * bx + ay * by) * by_square;
  a.y = (ay * bx - ax * by) * by_square;
  return a;
}
}  // namespace detail

HIPSHIFT_HOST_DEVICE hipFloatComplex complex_divf(hipFloatComplex a, hipFloatComplex b) { return detail::quotient<float>(a, b); }
HIPSHIFT_HOST_DEVICE hipDoubleComplex complex_div(hipDoubleComplex a, hipDoubleComplex b) { return detail::quotient<double>(a, b); }
HIPSHIFT_HOST_DEVICE float complex_absf(hipFloatComplex a) { return ::hypotf(a.x, a.y); }
HIPSHIFT_HOST_DEVICE double complex_abs(hipDoubleComplex a) { return ::hypot(a.x, a.y); }
}  // namespace hipshift
#endif
