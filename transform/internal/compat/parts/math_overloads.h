// Math functions for float, which HIP has only for double. They are templates, so that HIP's own win where they exist.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_MATH_OVERLOADS)
#define HIPSHIFT_PART_MATH_OVERLOADS
#if HIPSHIFT_AMD_KERNELS
namespace hipshift {
namespace detail {
template <class T, class Result = T> using if_float = typename std::enable_if<std::is_same<T, float>::value, Result>::type;
template <class T> using real = typename std::enable_if<std::is_arithmetic<T>::value, typename std::conditional<std::is_same<T, float>::value, float, double>::type>::type;

// The argument is first brought exactly into [-1/2, 1/2], so that whole numbers give 0.
__host__ inline long double sine_of_pi_times(long double x) {
  const long double turn = __builtin_remainderl(x, 2);
  const long double folded = turn > 0.5L ? 1 - turn : turn < -0.5L ? -1 - turn : turn;
  return folded == 0 ? __builtin_copysignl(0, x) : __builtin_sinl(3.14159265358979323846264338327950288L * folded);
}
__host__ inline long double cosine_of_pi_times(long double x) { return sine_of_pi_times(0.5L - __builtin_fabsl(__builtin_remainderl(x, 2))); }
}  // namespace detail
}  // namespace hipshift

#define HIPSHIFT_FOR_FLOAT(space, name) \
  template <class T> HIPSHIFT_PREFERRED space hipshift::detail::if_float<T> (name)(T x) { return name##f(x); }
HIPSHIFT_FOR_FLOAT(HIPSHIFT_HOST_DEVICE, exp10)
HIPSHIFT_FOR_FLOAT(HIPSHIFT_HOST_DEVICE, j0)
HIPSHIFT_FOR_FLOAT(HIPSHIFT_HOST_DEVICE, j1)
HIPSHIFT_FOR_FLOAT(HIPSHIFT_HOST_DEVICE, y0)
HIPSHIFT_FOR_FLOAT(HIPSHIFT_HOST_DEVICE, y1)
HIPSHIFT_FOR_FLOAT(HIPSHIFT_DEVICE, rcbrt)
HIPSHIFT_FOR_FLOAT(HIPSHIFT_DEVICE, cyl_bessel_i0)
HIPSHIFT_FOR_FLOAT(HIPSHIFT_DEVICE, cyl_bessel_i1)
HIPSHIFT_FOR_FLOAT(HIPSHIFT_DEVICE, erfinv)
HIPSHIFT_FOR_FLOAT(HIPSHIFT_DEVICE, erfcinv)
HIPSHIFT_FOR_FLOAT(HIPSHIFT_DEVICE, erfcx)
HIPSHIFT_FOR_FLOAT(HIPSHIFT_DEVICE, normcdf)
HIPSHIFT_FOR_FLOAT(HIPSHIFT_DEVICE, normcdfinv)
#ifdef __clang__  // which tells these from the ones for the host
HIPSHIFT_FOR_FLOAT(HIPSHIFT_DEVICE, rsqrt)
HIPSHIFT_FOR_FLOAT(HIPSHIFT_DEVICE, sinpi)
HIPSHIFT_FOR_FLOAT(HIPSHIFT_DEVICE, cospi)
#endif
#undef HIPSHIFT_FOR_FLOAT
template <class T> HIPSHIFT_PREFERRED HIPSHIFT_HOST_DEVICE hipshift::detail::if_float<T> (jn)(int n, T x) { return jnf(n, x); }
template <class T> HIPSHIFT_PREFERRED HIPSHIFT_HOST_DEVICE hipshift::detail::if_float<T> (yn)(int n, T x) { return ynf(n, x); }

template <class T>
HIPSHIFT_PREFERRED HIPSHIFT_HOST_DEVICE hipshift::detail::if_float<T, void> (sincos)(hipshift::detail::converted<T> x, T* sine, T* cosine) {
  sincosf(x, sine, cosine);
}
template <class T>
HIPSHIFT_PREFERRED HIPSHIFT_DEVICE hipshift::detail::if_float<T, void> (sincospi)(hipshift::detail::converted<T> x, T* sine, T* cosine) {
  sincospif(x, sine, cosine);
}

template <class T> __host__ inline hipshift::detail::real<T> (sinpi)(T x) {
  return static_cast<hipshift::detail::real<T>>(hipshift::detail::sine_of_pi_times(x));
}
template <class T> __host__ inline hipshift::detail::real<T> (cospi)(T x) {
  return static_cast<hipshift::detail::real<T>>(hipshift::detail::cosine_of_pi_times(x));
}
template <class T> __host__ inline float (sinpif)(T x) { return static_cast<float>(hipshift::detail::sine_of_pi_times(static_cast<float>(x))); }
template <class T> __host__ inline float (cospif)(T x) { return static_cast<float>(hipshift::detail::cosine_of_pi_times(static_cast<float>(x))); }
#endif
#endif
