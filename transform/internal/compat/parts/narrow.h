// What conversions to narrower types share.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_NARROW)
#define HIPSHIFT_PART_NARROW
#ifndef __HIP_PLATFORM_NVIDIA__
#include <limits>
namespace hipshift {
namespace detail {
// Truncates, and sets the last bit if that lost anything. Rounding that to fewer bits equals rounding x once.
HIPSHIFT_HOST_DEVICE float round_to_odd(double x) {
  const float nearest = static_cast<float>(x);
  if (nearest == x || x != x) return nearest;
  return bit_cast<float>((bit_cast<unsigned>(nearest) - (__builtin_fabs(nearest) > __builtin_fabs(x))) | 1);
}
HIPSHIFT_HOST_DEVICE float round_to_odd(unsigned long long x) {
  const unsigned long long low = x >> 53 ? 0x7ff : 0;  // the bits that a double may not hold
  return round_to_odd(static_cast<double>((x & ~low) | (x & low ? low + 1 : 0)));
}
HIPSHIFT_HOST_DEVICE float round_to_odd(long long x) {
  return x < 0 ? -round_to_odd(0ull - x) : round_to_odd(0ull + x);
}

HIPSHIFT_HOST_DEVICE float from_bfloat_bits(unsigned short bits) {
  return bit_cast<float>(static_cast<unsigned>(bits) << 16);
}
HIPSHIFT_HOST_DEVICE unsigned short to_bfloat_bits(float x, rounding mode) {
  if (x != x) return 0x7fff;
  const unsigned bits = bit_cast<unsigned>(x);
  const bool outward = mode == (bits >> 31 ? rounding::rd : rounding::ru);
  const unsigned carry = mode == rounding::rn ? 0x7fff + (bits >> 16 & 1) : outward ? 0xffff : 0;
  return static_cast<unsigned short>((bits + carry) >> 16);
}

#define HIPSHIFT_WHOLE(T, suffix)                          \
  HIPSHIFT_HOST_DEVICE T whole(T x, rounding mode) {       \
    return mode == rounding::rn   ? __builtin_rint##suffix(x)  \
           : mode == rounding::rz ? x                          \
           : mode == rounding::ru ? __builtin_ceil##suffix(x)  \
                                  : __builtin_floor##suffix(x); \
  }
HIPSHIFT_WHOLE(float, f)  // toward zero is left to the cast that follows
HIPSHIFT_WHOLE(double, )
#undef HIPSHIFT_WHOLE

// As PTX converts: out of range saturates, and NaN gives 0, or only the top bit if either type has 64 bits.
template <class T, class Float> HIPSHIFT_HOST_DEVICE T to_integer(Float x, rounding mode) {
  constexpr T least = (std::numeric_limits<T>::min)(), most = (std::numeric_limits<T>::max)();
  if ((sizeof(T) == 8 || sizeof(Float) == 8) && x != x) return static_cast<T>(1ull << (8 * sizeof(T) - 1));
  x = whole(x, mode);
#ifdef __HIP_DEVICE_COMPILE__
  // The instruction for 32 bits does the rest. Only the optimizer, given a constant, would not.
  if (sizeof(T) == 4 && !__builtin_constant_p(x)) return static_cast<T>(x);
#endif
  return x != x ? 0 : x <= static_cast<Float>(least) ? least : x >= static_cast<Float>(most) ? most : static_cast<T>(x);
}

// To the range from +0 to 1, where NaN gives +0.
HIPSHIFT_HOST_DEVICE float saturated(float x) { return x > 0 ? __builtin_fminf(x, 1) : 0; }
}  // namespace detail
}  // namespace hipshift
#endif
#endif
