// Arithmetic that rounds toward zero, up or down. Not every ROCm's device library can link its own, so each function
// takes the nearest result, finds on which side the exact one lies, and steps once if need be.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_ROUNDED)
#define HIPSHIFT_PART_ROUNDED
namespace hipshift {
#if HIPSHIFT_AMD_KERNELS
namespace detail {
template <class T> HIPSHIFT_DEVICE int sign_of(T x) { return (x > 0) - (x < 0); }
HIPSHIFT_DEVICE float fused(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
HIPSHIFT_DEVICE double fused(double a, double b, double c) { return __builtin_fma(a, b, c); }

// Replaces a with the nearest sum, and b with exactly what that lost.
template <class T> HIPSHIFT_DEVICE void split_sum(T& a, T& b) {
  HIPSHIFT_EXACT_FP
  const bool ordered = __builtin_fabs(a) >= __builtin_fabs(b);
  const T large = ordered ? a : b, little = ordered ? b : a;
  a = large + little;
  b = little - (a - large);
}

// The sign of a * b + c - nearest, exactly. All are finite, and nearest is within a step of a * b + c, or zero.
HIPSHIFT_DEVICE int side_of(double a, double b, double c, double nearest) {
  HIPSHIFT_EXACT_FP
  if (a == 0 || b == 0) return (c > nearest) - (c < nearest);
  int scale_a, scale_b, scale_c;
  a = ::frexp(a, &scale_a);  // scaled to about 1, where nothing overflows or underflows
  b = ::frexp(b, &scale_b);
  const double fraction_c = ::frexp(c, &scale_c);
  const int scale = scale_a + scale_b, gap = scale_c - scale, out_of_reach = 128;
  if (c != 0 && gap > out_of_reach) return c == nearest ? sign_of(a * b) : (c > nearest) - (c < nearest);

  // Splitting each term against the earlier ones leaves them in rising order without overlap, so the last decides.
  const double product = a * b;
  double terms[] = {fused(a, b, -product), product, ::ldexp(fraction_c, gap < -out_of_reach ? -out_of_reach : gap),
                    -::ldexp(nearest, -scale)};
  for (int i = 2; i < 4; ++i) {
    for (int j = 0; j < i; ++j) split_sum(terms[i], terms[j]);
  }
  int side = 0;
  for (double term : terms) side = term != 0 ? sign_of(term) : side;
  return side;
}

// Rounds a result of finite operands, given the nearest value and the sign of exact - nearest.
template <class T> HIPSHIFT_DEVICE T directed(rounding mode, T nearest, int side) {
  using bits = typename std::conditional<sizeof(T) == 4, int, long long>::type;
  const bool negative = bit_cast<bits>(nearest) < 0, outward = mode == (negative ? rounding::rd : rounding::ru);
  const int beyond = __builtin_isinf(nearest) ? -1 : negative ? -side : side;
  return bit_cast<T>(bit_cast<bits>(nearest) + (outward ? beyond > 0 : -(beyond < 0)));
}

HIPSHIFT_DEVICE bool all_finite(double a, double b, double c = 0) {
  return __builtin_isfinite(a) && __builtin_isfinite(b) && __builtin_isfinite(c);
}

// A sum that cancels exactly is -0 when rounding down; so that mode is done as rounding the negation up.
template <class T> HIPSHIFT_DEVICE T rounded_add(rounding mode, T a, T b) {
  HIPSHIFT_EXACT_FP
  const T flip = mode == rounding::rd ? -1 : 1;
  T nearest = flip * a, lost = flip * b;
  split_sum(nearest, lost);
  return flip *
         (all_finite(a, b) ? directed(mode == rounding::rd ? rounding::ru : mode, nearest, sign_of(lost)) : nearest);
}
template <class T> HIPSHIFT_DEVICE T rounded_fma(rounding mode, T a, T b, T c) {
  HIPSHIFT_EXACT_FP
  const T nearest = fused(a, b, c);
  if (!all_finite(a, b, c)) return nearest;
  const int side = __builtin_isinf(nearest) ? 0 : side_of(a, b, c, nearest);
  if (nearest == 0 && side == 0) return rounded_add<T>(mode, a * b, c);
  return directed(mode, nearest, side);
}
template <class T> HIPSHIFT_DEVICE T rounded_mul(rounding mode, T a, T b) {
  HIPSHIFT_EXACT_FP
  const T nearest = a * b;
  return all_finite(a, b) ? directed(mode, nearest, __builtin_isinf(nearest) ? 0 : side_of(a, b, 0, nearest)) : nearest;
}
// In double, since a build may ask for less exact float division and square roots.
template <class T> HIPSHIFT_DEVICE T rounded_div(rounding mode, T a, T b) {
  const T nearest = static_cast<T>(static_cast<double>(a) / b);
  if (!all_finite(a, b) || b == 0) return nearest;
  return directed(mode, nearest, __builtin_isinf(nearest) ? 0 : side_of(-nearest, b, a, 0) * sign_of(b));
}
template <class T> HIPSHIFT_DEVICE T rounded_sqrt(rounding mode, T a) {
  const T nearest = static_cast<T>(::sqrt(static_cast<double>(a)));
  return __builtin_isfinite(nearest) ? directed(mode, nearest, side_of(-nearest, nearest, a, 0)) : nearest;
}
}  // namespace detail

#define HIPSHIFT_ROUNDED_AS(T, prefix, fma_name, mode)                                                          \
  HIPSHIFT_DEVICE T prefix##add_##mode(T a, T b) { return detail::rounded_add(detail::rounding::mode, a, b); }  \
  HIPSHIFT_DEVICE T prefix##sub_##mode(T a, T b) { return detail::rounded_add(detail::rounding::mode, a, -b); } \
  HIPSHIFT_DEVICE T prefix##mul_##mode(T a, T b) { return detail::rounded_mul(detail::rounding::mode, a, b); }  \
  HIPSHIFT_DEVICE T prefix##div_##mode(T a, T b) { return detail::rounded_div(detail::rounding::mode, a, b); }  \
  HIPSHIFT_DEVICE T prefix##rcp_##mode(T a) { return detail::rounded_div<T>(detail::rounding::mode, 1, a); }    \
  HIPSHIFT_DEVICE T prefix##sqrt_##mode(T a) { return detail::rounded_sqrt(detail::rounding::mode, a); }        \
  HIPSHIFT_DEVICE T fma_name##_##mode(T a, T b, T c) { return detail::rounded_fma(detail::rounding::mode, a, b, c); }
#define HIPSHIFT_ROUNDED(mode)              \
  HIPSHIFT_ROUNDED_AS(float, f, fmaf, mode) \
  HIPSHIFT_ROUNDED_AS(double, d, fma, mode) \
  HIPSHIFT_DEVICE float fmaf_ieee_##mode(float a, float b, float c) { return fmaf_##mode(a, b, c); }
HIPSHIFT_ROUNDED(rz)
HIPSHIFT_ROUNDED(ru)
HIPSHIFT_ROUNDED(rd)
#undef HIPSHIFT_ROUNDED_AS
#undef HIPSHIFT_ROUNDED
HIPSHIFT_DEVICE float fmaf_ieee_rn(float a, float b, float c) { return detail::fused(a, b, c); }
#else
// @forwards
#endif
}  // namespace hipshift
#endif
