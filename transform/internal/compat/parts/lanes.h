// A lane's place in its warp, and the two ways in which lanes see each other: a vote and a read.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_LANES)
#define HIPSHIFT_PART_LANES
namespace hipshift {
#if HIPSHIFT_AMD_KERNELS
HIPSHIFT_DEVICE unsigned lane_id() { return __lane_id() & (detail::warp_lanes() - 1); }

namespace detail {
// Where this warp starts in its wavefront.
HIPSHIFT_DEVICE unsigned first_lane() { return __lane_id() & ~(detail::warp_lanes() - 1); }
HIPSHIFT_DEVICE mask_t own_warp(unsigned long long wavefront) { return static_cast<mask_t>(wavefront >> first_lane()); }
HIPSHIFT_DEVICE mask_t vote(bool yes) { return own_warp(__ballot(yes)); }

template <class T> HIPSHIFT_DEVICE T read_wavefront_lane(T value, unsigned lane) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof value);
  for (int& word : words) word = __builtin_amdgcn_ds_bpermute(static_cast<int>(lane * 4), word);
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof value);
  return value;
}
template <class T> HIPSHIFT_DEVICE T read_lane(T value, unsigned lane) {
  return detail::read_wavefront_lane(value, first_lane() + lane);
}
}  // namespace detail
#elif defined(__CUDACC__)
HIPSHIFT_DEVICE unsigned lane_id() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}
#else
unsigned lane_id();  // for a host compiler that parses a kernel's helper
#endif

HIPSHIFT_DEVICE mask_t lanemask_eq() { return mask_t{1} << lane_id(); }
HIPSHIFT_DEVICE mask_t lanemask_lt() { return lanemask_eq() - 1; }
HIPSHIFT_DEVICE mask_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
#if HIPSHIFT_AMD_KERNELS
HIPSHIFT_DEVICE mask_t lanemask_ge() { return detail::every_lane() & ~lanemask_lt(); }
#else
HIPSHIFT_DEVICE mask_t lanemask_ge() { return full_mask & ~lanemask_lt(); }
#endif
HIPSHIFT_DEVICE mask_t lanemask_gt() { return lanemask_ge() & ~lanemask_eq(); }
}  // namespace hipshift
#endif
