// PTX's bit field instructions, with the operands in PTX's order. Plain C++, so the same on every platform.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_BITFIELD)
#define HIPSHIFT_PART_BITFIELD
namespace hipshift {
namespace detail {
// PTX reads only the low byte of a position or a length, and either may reach past the word.
template <class T> HIPSHIFT_DEVICE T low_ones(unsigned length) {
  return (length & 255) < 8 * sizeof(T) ? (T{1} << (length & 255)) - 1 : ~T{0};
}
template <class T> HIPSHIFT_DEVICE T extract_field(T word, unsigned position, unsigned length) {
  return (position & 255) < 8 * sizeof(T) ? word >> (position & 255) & low_ones<T>(length) : 0;
}
template <class T> HIPSHIFT_DEVICE T insert_field(T field, T word, unsigned position, unsigned length) {
  position &= 255;
  if (position >= 8 * sizeof(T)) return word;
  const T place = low_ones<T>(length) << position;
  return (word & ~place) | (field << position & place);
}
}  // namespace detail

HIPSHIFT_DEVICE unsigned bfe_u32(unsigned word, unsigned position, unsigned length) {
  return detail::extract_field(word, position, length);
}
HIPSHIFT_DEVICE unsigned long long bfe_u64(unsigned long long word, unsigned position, unsigned length) {
  return detail::extract_field(word, position, length);
}
HIPSHIFT_DEVICE int bfe_s32(int word, unsigned position, unsigned length) {
  position &= 255;
  length &= 255;
  if (length == 0) return 0;
  const int shifted = word >> (position < 31 ? position : 31);
  const unsigned above = length < 32 ? 32 - length : 0;
  return static_cast<int>(static_cast<unsigned>(shifted) << above) >> above;
}
HIPSHIFT_DEVICE unsigned bfi_b32(unsigned field, unsigned word, unsigned position, unsigned length) {
  return detail::insert_field(field, word, position, length);
}
HIPSHIFT_DEVICE unsigned long long bfi_b64(unsigned long long field, unsigned long long word, unsigned position,
                                           unsigned length) {
  return detail::insert_field(field, word, position, length);
}
// The position of the highest set bit, or 0xffffffff if there is none.
#if HIPSHIFT_AMD_KERNELS || defined(__CUDACC__)
HIPSHIFT_DEVICE unsigned bfind_u32(unsigned word) { return 31 - __clz(static_cast<int>(word)); }
#else
unsigned bfind_u32(unsigned word);  // for a host compiler that parses a kernel's helper
#endif
}  // namespace hipshift
#endif
