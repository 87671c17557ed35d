// Arithmetic that rounds toward zero, up or down. Not every ROCm's device library can link its own, so each function
// takes a nearest result, finds on which side the exact one lies, and steps once if need be. None of them branches.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_ROUNDED)
#define HIPSHIFT_PART_ROUNDED
namespace hipshift {
#if HIPSHIFT_AMD_KERNELS
namespace detail {
// Rounds a result, given the nearest value and a number with the sign of exact - nearest. Where an operand is infinite, that
// number is NaN, and nothing steps; where only the result is, it is the other infinity, and the step leads to the largest value.
template <class T, class Excess> HIPSHIFT_DEVICE T directed(rounding mode, T nearest, Excess excess) {
  using bits = typename std::conditional<sizeof(T) == 4, int, long long>::type;
  const bits x = bit_cast<bits>(nearest), upward = x < 0 ? -1 : 1;
  const bool up = excess > 0 && (mode == rounding::ru || (mode == rounding::rz && x < 0));
  const bool down = excess < 0 && (mode == rounding::rd || (mode == rounding::rz && x >= 0));
  return bit_cast<T>(x + (up ? upward : down ? -upward : 0));
}

// Replaces a with the nearest sum, and b with exactly what that lost.
template <class T> HIPSHIFT_DEVICE void split_sum(T& a, T& b) {
  HIPSHIFT_EXACT_FP
  const bool ordered = __builtin_fabs(a) >= __builtin_fabs(b);
  const T large = ordered ? a : b, little = ordered ? b : a;
  a = large + little;
  b = little - (a - large);
}
// The same in fewer instructions, where nothing comes near to overflow.
HIPSHIFT_DEVICE void split_small_sum(double& a, double& b) {
  HIPSHIFT_EXACT_FP
  const double sum = a + b, of_b = sum - a;
  b = (a - (sum - of_b)) + (b - of_b);
  a = sum;
}

template <class T> HIPSHIFT_DEVICE T add_toward(rounding mode, T a, T b) {
  split_sum(a, b);
  return directed(mode, a, b);
}

// A double holds the product of two floats, and tells their quotient or root from every float that it is not.
HIPSHIFT_DEVICE float narrowed(rounding mode, double x) {
  HIPSHIFT_EXACT_FP
  const float nearest = static_cast<float>(x);
  return directed(mode, nearest, x - nearest);
}
HIPSHIFT_DEVICE float rounded_mul(rounding mode, float a, float b) { return narrowed(mode, static_cast<double>(a) * b); }
HIPSHIFT_DEVICE float rounded_div(rounding mode, float a, float b) { return narrowed(mode, static_cast<double>(a) / b); }
HIPSHIFT_DEVICE float rounded_sqrt(rounding mode, float a) { return narrowed(mode, ::sqrt(static_cast<double>(a))); }
HIPSHIFT_DEVICE float fma_toward(rounding mode, float a, float b, float c) {
  HIPSHIFT_EXACT_FP
  double sum = static_cast<double>(a) * b, lost = c;
  split_small_sum(sum, lost);
  const float nearest = static_cast<float>(sum);
  return directed(mode, nearest, (sum - nearest) + lost);
}

// A double as a fraction near 1, where nothing overflows or underflows, and a power of two.
struct scaled {
  int exponent;
  double fraction;
  HIPSHIFT_DEVICE explicit scaled(double x) : exponent(0), fraction(::frexp(x, &exponent)) {}
};
HIPSHIFT_DEVICE double rounded_mul(rounding mode, double a, double b) {
  HIPSHIFT_EXACT_FP
  const double nearest = a * b;
  const scaled x(a), y(b);
  return directed(mode, nearest, __builtin_fma(x.fraction, y.fraction, -::ldexp(nearest, -x.exponent - y.exponent)));
}
HIPSHIFT_DEVICE double rounded_div(rounding mode, double a, double b) {
  const double nearest = a / b;
  const scaled x(a), y(b);
  return directed(mode, nearest, y.fraction * __builtin_fma(-::ldexp(nearest, y.exponent - x.exponent), y.fraction, x.fraction));
}
HIPSHIFT_DEVICE double rounded_sqrt(rounding mode, double a) {
  const double nearest = ::sqrt(a);
  const scaled root(nearest);
  return directed(mode, nearest, __builtin_fma(-root.fraction, root.fraction, ::ldexp(a, -2 * root.exponent)));
}
HIPSHIFT_DEVICE double fma_toward(rounding mode, double a, double b, double c) {
  HIPSHIFT_EXACT_FP
  const double nearest = __builtin_fma(a, b, c);
  // The larger term is scaled to about 1. Of one that is far smaller, only the sign matters.
  const scaled x(a), y(b), z(c);
  const int of_product = x.exponent + y.exponent, far = -128;
  const int scale = c == 0 || of_product > z.exponent ? of_product : z.exponent;
  const double factor = ::ldexp(x.fraction, of_product - scale < far ? far : of_product - scale);
  const double addend = ::ldexp(z.fraction, z.exponent - scale < far ? far : z.exponent - scale);
  // Three numbers that add up to the exact result, as in Boldo and Muller's "Exact and approximated error of the FMA".
  double high = factor * y.fraction, middle = addend, low = __builtin_fma(factor, y.fraction, -high);
  split_small_sum(middle, low);
  split_small_sum(high, middle);
  const double excess = ((high - ::ldexp(nearest, -scale)) + middle) + low;
  return directed(mode, nearest, a == 0 || b == 0 ? 0 : excess);
}

// A sum that cancels exactly is -0 when rounding down; so that mode is done as rounding the negation up.
template <class T> HIPSHIFT_DEVICE T rounded_add(rounding mode, T a, T b) {
  return mode == rounding::rd ? -add_toward(rounding::ru, -a, -b) : add_toward(mode, a, b);
}
template <class T> HIPSHIFT_DEVICE T rounded_fma(rounding mode, T a, T b, T c) {
  return mode == rounding::rd ? -fma_toward(rounding::ru, -a, b, -c) : fma_toward(mode, a, b, c);
}
}  // namespace detail

#define HIPSHIFT_ROUNDED_AS(T, prefix, fma_name, mode)                                                          \
  HIPSHIFT_DEVICE T prefix##add_##mode(T a, T b) { return detail::rounded_add(detail::rounding::mode, a, b); }  \
  HIPSHIFT_DEVICE T prefix##sub_##mode(T a, T b) { return detail::rounded_add(detail::rounding::mode, a, -b); } \
  HIPSHIFT_DEVICE T prefix##mul_##mode(T a, T b) { return detail::rounded_mul(detail::rounding::mode, a, b); }  \
  HIPSHIFT_DEVICE T prefix##div_##mode(T a, T b) { return detail::rounded_div(detail::rounding::mode, a, b); }  \
  HIPSHIFT_DEVICE T prefix##rcp_##mode(T a) { return detail::rounded_div(detail::rounding::mode, T{1}, a); }    \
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
HIPSHIFT_DEVICE float fmaf_ieee_rn(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
#else
// @forwards
#endif
}  // namespace hipshift
#endif
