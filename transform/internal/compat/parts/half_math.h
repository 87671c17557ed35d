// Arithmetic and comparisons for half, bfloat16 and their pairs. They work on the bits, so need neither header.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_HALF_MATH)
#define HIPSHIFT_PART_HALF_MATH
namespace hipshift {
#if HIPSHIFT_AMD_KERNELS
namespace detail {
// The type that CUDA's overloads choose: the other argument converts to the one that is a half or a bfloat16.
template <class Ta, class Tb>
using half_of = typename std::enable_if<is_half_or_bfloat<Ta>::value || is_half_or_bfloat<Tb>::value,
                                        typename std::conditional<is_half_or_bfloat<Ta>::value, Ta, Tb>::type>::type;

template <class T> struct halves {
  unsigned short bits[sizeof(T) / 2];

  HIPSHIFT_DEVICE float get(unsigned i) const {
    return is_half<T>::value ? static_cast<float>(bit_cast<_Float16>(bits[i])) : from_bfloat_bits(bits[i]);
  }
  // A float has over twice the digits, so a sum or a product rounded through it is rounded correctly.
  HIPSHIFT_DEVICE void set(unsigned i, float x) {
    bits[i] = x != x              ? 0x7fff
              : is_half<T>::value ? bit_cast<unsigned short>(static_cast<_Float16>(x))
                                  : to_bfloat_bits(x, rounding::rn);
  }
};

template <class T, class Op> HIPSHIFT_DEVICE T each_half(T a, T b, Op op) {
  auto x = bit_cast<halves<T>>(a), y = bit_cast<halves<T>>(b);
  for (unsigned i = 0; i < sizeof(T) / 2; ++i) x.set(i, op(x.get(i), y.get(i)));
  return bit_cast<T>(x);
}
template <class T, class Test> HIPSHIFT_DEVICE unsigned test_halves(T a, T b, Test test) {
  const auto x = bit_cast<halves<T>>(a), y = bit_cast<halves<T>>(b);
  return (test(x.get(0), y.get(0)) ? 0xffffu : 0) | (test(x.get(1), y.get(1)) ? 0xffff0000u : 0);
}
template <class T> HIPSHIFT_DEVICE T relu(T a) {
  return detail::each_half(a, a, [](float x, float) { return x <= 0 ? 0.0f : x; });
}
// Orders -0 before +0.
HIPSHIFT_DEVICE bool precedes(float x, float y) { return x < y || (x == y && bit_cast<int>(x) < bit_cast<int>(y)); }
}  // namespace detail

#define HIPSHIFT_HALF_OP(name, result)                                                     \
  template <class Ta, class Tb> HIPSHIFT_DEVICE detail::half_of<Ta, Tb> name(Ta a, Tb b) { \
    return detail::each_half<detail::half_of<Ta, Tb>>(a, b, [](float x, float y) {         \
      HIPSHIFT_EXACT_FP                                                                    \
      return result;                                                                       \
    });                                                                                    \
  }
HIPSHIFT_HALF_OP(hadd_rn, x + y)
HIPSHIFT_HALF_OP(hadd2_rn, x + y)
HIPSHIFT_HALF_OP(hsub_rn, x - y)
HIPSHIFT_HALF_OP(hsub2_rn, x - y)
HIPSHIFT_HALF_OP(hmul_rn, x * y)
HIPSHIFT_HALF_OP(hmul2_rn, x * y)
HIPSHIFT_HALF_OP(hmax2, x != x || detail::precedes(x, y) ? y : x)
HIPSHIFT_HALF_OP(hmin2, x != x || detail::precedes(y, x) ? y : x)
HIPSHIFT_HALF_OP(hmax2_nan, y != y || detail::precedes(x, y) ? y : x)
HIPSHIFT_HALF_OP(hmin2_nan, y != y || detail::precedes(y, x) ? y : x)
#undef HIPSHIFT_HALF_OP

#define HIPSHIFT_HALF_TEST(name, test)                                                                \
  template <class Ta, class Tb> HIPSHIFT_DEVICE unsigned name##2_mask(Ta a, Tb b) {                   \
    return detail::test_halves<detail::half_of<Ta, Tb>>(a, b, [](float x, float y) { return test; }); \
  }
#define HIPSHIFT_HALF_TESTS(name, test) \
  HIPSHIFT_HALF_TEST(name, test)        \
  HIPSHIFT_HALF_TEST(name##u, x != x || y != y || (test))
HIPSHIFT_HALF_TESTS(heq, x == y)
HIPSHIFT_HALF_TESTS(hne, x < y || x > y)
HIPSHIFT_HALF_TESTS(hlt, x < y)
HIPSHIFT_HALF_TESTS(hle, x <= y)
HIPSHIFT_HALF_TESTS(hgt, x > y)
HIPSHIFT_HALF_TESTS(hge, x >= y)
#undef HIPSHIFT_HALF_TEST
#undef HIPSHIFT_HALF_TESTS

template <class Ta, class Tb, class Tc> HIPSHIFT_DEVICE auto hfma_relu(Ta a, Tb b, Tc c) -> decltype(__hfma(a, b, c)) {
  return detail::relu(__hfma(a, b, c));
}
template <class Ta, class Tb, class Tc>
HIPSHIFT_DEVICE auto hfma2_relu(Ta a, Tb b, Tc c) -> decltype(__hfma2(a, b, c)) {
  return detail::relu(__hfma2(a, b, c));
}
#else
// @forwards
#endif
}  // namespace hipshift
#endif
