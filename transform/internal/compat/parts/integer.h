// Integer functions, and the names that old CUDA releases had without underscores.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_INTEGER)
#define HIPSHIFT_PART_INTEGER
namespace hipshift {
#if HIPSHIFT_AMD_KERNELS
#define HIPSHIFT_MIN_MAX(prefix, T)                                      \
  HIPSHIFT_HOST_DEVICE T prefix##min(T a, T b) { return a < b ? a : b; } \
  HIPSHIFT_HOST_DEVICE T prefix##max(T a, T b) { return a < b ? b : a; }
HIPSHIFT_MIN_MAX(u, unsigned)
HIPSHIFT_MIN_MAX(ll, long long)
HIPSHIFT_MIN_MAX(ull, unsigned long long)
#undef HIPSHIFT_MIN_MAX

// HIP's differ in the sign of their result.
HIPSHIFT_DEVICE int popc(unsigned x) { return __builtin_popcount(x); }
HIPSHIFT_DEVICE int popcll(unsigned long long x) { return __builtin_popcountll(x); }
HIPSHIFT_DEVICE int ffs(int x) { return x ? __builtin_ctz(x) + 1 : 0; }
HIPSHIFT_DEVICE unsigned fns(unsigned mask, unsigned base, int offset) { return __fns32(mask, base, offset); }

// HIP has two overloads, and uint64_t fits neither better.
HIPSHIFT_DEVICE int ffsll(long long x) { return x ? __builtin_ctzll(x) + 1 : 0; }

HIPSHIFT_HOST_DEVICE unsigned short nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
HIPSHIFT_HOST_DEVICE unsigned nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
HIPSHIFT_HOST_DEVICE unsigned long long nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }

HIPSHIFT_DEVICE float int_as_float(int x) { return detail::bit_cast<float>(x); }
HIPSHIFT_DEVICE float uint_as_float(unsigned x) { return detail::bit_cast<float>(x); }
HIPSHIFT_DEVICE int float_as_int(float x) { return detail::bit_cast<int>(x); }
HIPSHIFT_DEVICE unsigned float_as_uint(float x) { return detail::bit_cast<unsigned>(x); }
HIPSHIFT_DEVICE int mul24(int a, int b) { return __mul24(a, b); }
HIPSHIFT_DEVICE unsigned umul24(unsigned a, unsigned b) { return __umul24(a, b); }
#else
// @forwards
#endif
}  // namespace hipshift
#endif
