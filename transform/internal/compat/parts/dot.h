// Dot products of packed integers. The sum wraps.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_DOT)
#define HIPSHIFT_PART_DOT
namespace hipshift {
#if HIPSHIFT_AMD_KERNELS
namespace detail {
// Multiplies each element of a by one of b, starting at b's element `first`.
template <class Left, class Right> HIPSHIFT_DEVICE unsigned dot(unsigned a, unsigned b, unsigned sum, unsigned first) {
  for (unsigned i = 0; i < 4 / sizeof(Left); ++i) {
    sum += static_cast<Left>(a >> 8 * sizeof(Left) * i) * static_cast<Right>(b >> 8 * (first + i));
  }
  return sum;
}

// Quantized kernels live on dp4a, and the compiler does not find the instruction by itself.
#if defined(__gfx906__) || defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__) || \
    defined(__gfx1030__) || defined(__gfx1031__) || defined(__gfx1032__) || defined(__GFX11__) || defined(__GFX12__)
template <> HIPSHIFT_DEVICE unsigned dot<unsigned char, unsigned char>(unsigned a, unsigned b, unsigned sum, unsigned) {
  return __builtin_amdgcn_udot4(a, b, sum, false);
}
template <> HIPSHIFT_DEVICE unsigned dot<signed char, signed char>(unsigned a, unsigned b, unsigned sum, unsigned) {
#if defined(__GFX11__) || defined(__GFX12__)
  return __builtin_amdgcn_sudot4(true, a, true, b, sum, false);
#else
  return __builtin_amdgcn_sdot4(a, b, sum, false);
#endif
}
#endif
}  // namespace detail

#define HIPSHIFT_DOT(name, Sum, Left, Right, VectorA, VectorB, first)                                \
  HIPSHIFT_DEVICE Sum name(Sum a, Sum b, Sum c) { return detail::dot<Left, Right>(a, b, c, first); } \
  HIPSHIFT_DEVICE Sum name(VectorA a, VectorB b, Sum c) {                                            \
    return name(detail::bit_cast<Sum>(a), detail::bit_cast<Sum>(b), c);                              \
  }
HIPSHIFT_DOT(dp4a, int, signed char, signed char, char4, char4, 0)
HIPSHIFT_DOT(dp4a, unsigned, unsigned char, unsigned char, uchar4, uchar4, 0)
HIPSHIFT_DOT(dp2a_lo, int, short, signed char, short2, char4, 0)
HIPSHIFT_DOT(dp2a_lo, unsigned, unsigned short, unsigned char, ushort2, uchar4, 0)
HIPSHIFT_DOT(dp2a_hi, int, short, signed char, short2, char4, 2)
HIPSHIFT_DOT(dp2a_hi, unsigned, unsigned short, unsigned char, ushort2, uchar4, 2)
#undef HIPSHIFT_DOT
#else
// @forwards
#endif
}  // namespace hipshift
#endif
