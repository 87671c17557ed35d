// Operations on two halfwords or four bytes packed into one word.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_SIMD)
#define HIPSHIFT_PART_SIMD
namespace hipshift {
#if HIPSHIFT_AMD_KERNELS
namespace detail {
template <int Bits, bool Signed> struct packed {
  static constexpr unsigned ones = (1u << Bits) - 1;
  static constexpr int least = Signed ? -(1 << (Bits - 1)) : 0, most = least + static_cast<int>(ones);

  static HIPSHIFT_DEVICE int clamp(int x) { return x < least ? int{least} : x > most ? int{most} : x; }
  static HIPSHIFT_DEVICE int at(unsigned word, int shift) {
    return Signed ? static_cast<int>(word << (32 - Bits - shift)) >> (32 - Bits)
                  : static_cast<int>(word >> shift & ones);
  }
  template <class Op> static HIPSHIFT_DEVICE unsigned each(unsigned a, unsigned b, Op op) {
    unsigned word = 0;
    for (int shift = 0; shift < 32; shift += Bits) word |= (op(at(a, shift), at(b, shift)) & ones) << shift;
    return word;
  }
  template <class Op> static HIPSHIFT_DEVICE unsigned sum(unsigned a, unsigned b, Op op) {
    unsigned total = 0;
    for (int shift = 0; shift < 32; shift += Bits) total += op(at(a, shift), at(b, shift));
    return total;
  }
};
}  // namespace detail

// Each line below defines NAME2 and NAME4 by what becomes of the elements x and y.
#define HIPSHIFT_SIMD_OF(name, bits, is_signed, combine, result)              \
  HIPSHIFT_DEVICE unsigned name(unsigned a, unsigned b) {                     \
    using Packed = detail::packed<bits, is_signed>;                           \
    return Packed::combine(a, b, [](int x, int y) -> int { return result; }); \
  }
#define HIPSHIFT_SIMD(name, ...)             \
  HIPSHIFT_SIMD_OF(name##2, 16, __VA_ARGS__) \
  HIPSHIFT_SIMD_OF(name##4, 8, __VA_ARGS__)
#define HIPSHIFT_SIMD_SU(name, suffix, ...)         \
  HIPSHIFT_SIMD(name##s##suffix, true, __VA_ARGS__) \
  HIPSHIFT_SIMD(name##u##suffix, false, __VA_ARGS__)
#define HIPSHIFT_SIMD_ORDER(name, op)             \
  HIPSHIFT_SIMD_SU(vcmp##name, , each, -(x op y)) \
  HIPSHIFT_SIMD_SU(vset##name, , each, x op y)
#define HIPSHIFT_SIMD_UNARY(name, binary)                                  \
  HIPSHIFT_DEVICE unsigned name##2(unsigned a) { return binary##2(0, a); } \
  HIPSHIFT_DEVICE unsigned name##4(unsigned a) { return binary##4(0, a); }
HIPSHIFT_SIMD(vadd, false, each, x + y)
HIPSHIFT_SIMD(vsub, false, each, x - y)
HIPSHIFT_SIMD(vhaddu, false, each, (x + y) / 2)
HIPSHIFT_SIMD(vcmpeq, false, each, -(x == y))
HIPSHIFT_SIMD(vcmpne, false, each, -(x != y))
HIPSHIFT_SIMD(vseteq, false, each, x == y)
HIPSHIFT_SIMD(vsetne, false, each, x != y)
HIPSHIFT_SIMD_SU(vadd, s, each, Packed::clamp(x + y))
HIPSHIFT_SIMD_SU(vsub, s, each, Packed::clamp(x - y))
HIPSHIFT_SIMD_SU(vavg, , each, (x + y + (x + y < 0 ? -1 : 1)) / 2)  // halves round away from zero
HIPSHIFT_SIMD_SU(vmin, , each, x < y ? x : y)
HIPSHIFT_SIMD_SU(vmax, , each, x < y ? y : x)
HIPSHIFT_SIMD_SU(vabsdiff, , each, x < y ? y - x : x - y)
HIPSHIFT_SIMD_SU(vsad, , sum, x < y ? y - x : x - y)
HIPSHIFT_SIMD_ORDER(lt, <)
HIPSHIFT_SIMD_ORDER(le, <=)
HIPSHIFT_SIMD_ORDER(gt, >)
HIPSHIFT_SIMD_ORDER(ge, >=)
HIPSHIFT_SIMD_UNARY(vneg, vsub)
HIPSHIFT_SIMD_UNARY(vnegss, vsubss)
HIPSHIFT_SIMD_UNARY(vabs, vabsdiffs)
HIPSHIFT_DEVICE unsigned vabsss2(unsigned a) { return vmaxs2(a, vnegss2(a)); }
HIPSHIFT_DEVICE unsigned vabsss4(unsigned a) { return vmaxs4(a, vnegss4(a)); }
#undef HIPSHIFT_SIMD_OF
#undef HIPSHIFT_SIMD
#undef HIPSHIFT_SIMD_SU
#undef HIPSHIFT_SIMD_ORDER
#undef HIPSHIFT_SIMD_UNARY
#else
// @forwards
#endif
}  // namespace hipshift
#endif
