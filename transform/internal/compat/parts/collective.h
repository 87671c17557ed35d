// Warp matches and integer reductions.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_COLLECTIVE)
#define HIPSHIFT_PART_COLLECTIVE
namespace hipshift {
#if HIPSHIFT_AMD_KERNELS
namespace detail {
HIPSHIFT_DEVICE int highest_lane(mask_t lanes) { return lanes ? 63 - __builtin_clzll(lanes) : -1; }

// Values match by their bits, so a NaN matches itself and 0.0 does not match -0.0.
template <class T> HIPSHIFT_DEVICE mask_t lanes_holding(T value) {
  typename std::conditional<sizeof(T) <= 4, unsigned, unsigned long long>::type bits = 0;
  static_assert(sizeof value <= sizeof bits, "a match compares at most 64 bits");
  __builtin_memcpy(&bits, &value, sizeof value);
  unsigned long long peers = 0;
  for (unsigned long long left = __ballot(true); left;) {  // one turn for each distinct value
    const bool same = bits == detail::read_wavefront_lane(bits, __builtin_ctzll(left));
    const unsigned long long holders = __ballot(same);
    if (same) peers = holders;
    left &= ~holders;
  }
  return own_warp(peers);
}

template <class T, class Op> HIPSHIFT_DEVICE T reduce_lanes(mask_t mask, T value, Op op) {
  const mask_t members = ballot_sync(mask, true);
  if (members == every_lane()) {
    for (int step = warp_lanes() / 2; step; step /= 2) value = op(value, detail::read_lane(value, lane_id() ^ step));
    return value;
  }
  // The members may be scattered: each links to the one below, and every turn doubles the reach of the links.
  int link = highest_lane(members & lanemask_lt());
  for (int reach = 1; reach < warp_lanes(); reach *= 2) {
    const unsigned source = link < 0 ? lane_id() : link;
    const T below = detail::read_lane(value, source);
    if (link >= 0) value = op(below, value);
    link = detail::read_lane(link, source);
  }
  return detail::read_lane(value, highest_lane(members));
}
}  // namespace detail

template <class T> HIPSHIFT_DEVICE mask_t match_any_sync(detail::mask_argument mask, T value) {
  return detail::lanes_holding<detail::operand<T>>(value) & mask;
}
template <class T> HIPSHIFT_DEVICE mask_t match_all_sync(detail::mask_argument mask, T value, int* same) {
  const mask_t members = ballot_sync(mask, true);
  *same = hipshift::match_any_sync(mask, value) == members;
  return *same ? members : 0;
}

#define HIPSHIFT_REDUCE(name, T, result)                                            \
  HIPSHIFT_DEVICE T name(detail::mask_argument mask, T value) {                     \
    return detail::reduce_lanes(mask, value, [](T a, T b) -> T { return result; }); \
  }
HIPSHIFT_REDUCE(reduce_add_sync, unsigned, a + b)
HIPSHIFT_REDUCE(reduce_add_sync, int, static_cast<unsigned>(a) + b)  // wraps
HIPSHIFT_REDUCE(reduce_min_sync, unsigned, a < b ? a : b)
HIPSHIFT_REDUCE(reduce_min_sync, int, a < b ? a : b)
HIPSHIFT_REDUCE(reduce_max_sync, unsigned, a < b ? b : a)
HIPSHIFT_REDUCE(reduce_max_sync, int, a < b ? b : a)
HIPSHIFT_REDUCE(reduce_and_sync, unsigned, a & b)
HIPSHIFT_REDUCE(reduce_or_sync, unsigned, a | b)
HIPSHIFT_REDUCE(reduce_xor_sync, unsigned, a ^ b)
#undef HIPSHIFT_REDUCE
#else
// @forwards
#endif
}  // namespace hipshift
#endif
