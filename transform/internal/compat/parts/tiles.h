// Cooperative groups: tiles of a fixed size, and partitions by value.
#if defined(__cplusplus) && defined(HIP_INCLUDE_HIP_HIP_COOPERATIVE_GROUP_H) && !defined(HIPSHIFT_PART_TILES)
#define HIPSHIFT_PART_TILES
#if HIPSHIFT_AMD_KERNELS
namespace hipshift {
namespace detail {
// A tile within a warp.
template <unsigned Size, bool = (Size > widest_warp)> class tile : public cooperative_groups::thread_group {
  using ranks = typename std::conditional<(Size > 32), mask_t, unsigned>::type;
  static HIPSHIFT_DEVICE unsigned first() { return lane_id() & -Size; }

 protected:
  HIPSHIFT_DEVICE tile() : thread_group(get_mask()) {
    if (static_cast<int>(Size) > warp_lanes()) __builtin_trap();  // 64 native lanes asked of a 32-lane GPU
  }

 public:
  static HIPSHIFT_DEVICE mask_t get_mask() { return lowest_lanes(Size) << first(); }
  static HIPSHIFT_DEVICE void sync() { syncwarp(); }
#define HIPSHIFT_TILE_SHUFFLE(name, source)                                                        \
  template <class T> HIPSHIFT_DEVICE T name(HIPSHIFT_MAYBE_UNSET T value, unsigned offset) const { \
    return detail::read_lane(value, source(offset, Size));                                         \
  }
  HIPSHIFT_TILE_SHUFFLE(shfl, source_at)
  HIPSHIFT_TILE_SHUFFLE(shfl_up, source_up)
  HIPSHIFT_TILE_SHUFFLE(shfl_down, source_down)
  HIPSHIFT_TILE_SHUFFLE(shfl_xor, source_xor)
#undef HIPSHIFT_TILE_SHUFFLE
  HIPSHIFT_DEVICE int any(int predicate) const { return any_sync(get_mask(), predicate); }
  HIPSHIFT_DEVICE int all(int predicate) const { return all_sync(get_mask(), predicate); }
  HIPSHIFT_DEVICE ranks ballot(int predicate) const {
    return static_cast<ranks>(ballot_sync(get_mask(), predicate) >> first());
  }
  template <class T> HIPSHIFT_DEVICE ranks match_any(T value) const {
    return static_cast<ranks>(hipshift::match_any_sync(get_mask(), value) >> first());
  }
  template <class T> HIPSHIFT_DEVICE ranks match_all(T value, int& same) const {
    return static_cast<ranks>(hipshift::match_all_sync(get_mask(), value, &same) >> first());
  }
};

// One value for each run of 32 threads.
template <class T> HIPSHIFT_DEVICE T* mailboxes() {
  struct alignas(T) storage {
    unsigned char bytes[sizeof(T)];
  };
  __shared__ storage boxes[most_threads / 32];
  return reinterpret_cast<T*>(boxes);
}

// A tile of several warps. As in CUDA, it has no ballot or match, and all its threads must ask shfl for one rank.
template <unsigned Size> class tile<Size, true> : public cooperative_groups::thread_group {
 protected:
  HIPSHIFT_DEVICE tile() : thread_group(kind::wide_tile, 0, Size, rank_in_block() % Size) {}

 public:
  static HIPSHIFT_DEVICE void sync() { sync_wide_tile(Size); }
  template <class T> HIPSHIFT_DEVICE T shfl(HIPSHIFT_MAYBE_UNSET T value, unsigned rank) const {
    T* box = mailboxes<T>() + rank_in_block() / Size * (Size / 32);
    if (rank_ == rank % Size) *box = value;
    sync();
    value = *box;
    sync();
    return value;
  }
  HIPSHIFT_DEVICE int any(int predicate) const {
    bool* boxes = mailboxes<bool>() + rank_in_block() / Size * (Size / 32);
    bool found = vote(predicate != 0) != 0;
    if (rank_ % 32 == 0) boxes[rank_ / 32] = found;
    sync();
    for (unsigned i = 0; i < Size / 32; ++i) found |= boxes[i];
    sync();
    return found;
  }
  HIPSHIFT_DEVICE int all(int predicate) const { return !any(!predicate); }
};
}  // namespace detail

namespace cooperative_groups {
template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public detail::tile<Size> {
  static_assert(Size != 0 && (Size & (Size - 1)) == 0 && Size <= detail::most_threads,
                "a tile's size is a power of two up to 1024");
  unsigned meta_rank_, meta_size_;

 public:
  HIPSHIFT_DEVICE thread_block_tile(unsigned meta_rank, unsigned meta_size)
      : meta_rank_(meta_rank), meta_size_(meta_size) {}
  static HIPSHIFT_HOST_DEVICE constexpr unsigned size() { return Size; }
  static HIPSHIFT_HOST_DEVICE constexpr unsigned num_threads() { return Size; }
  static HIPSHIFT_DEVICE unsigned thread_rank() { return detail::rank_in_block() % Size; }
  HIPSHIFT_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  HIPSHIFT_DEVICE unsigned meta_group_size() const { return meta_size_; }
};
template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size, void> {
 public:
  HIPSHIFT_DEVICE explicit thread_block_tile(const Parent& parent)
      : thread_block_tile<Size, void>(parent.thread_rank() / Size, (parent.size() + Size - 1) / Size) {}
};

// CUDA's scratch space for wide tiles; these bring their own.
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

template <unsigned Threads> HIPSHIFT_DEVICE thread_block this_thread_block(block_tile_memory<Threads>&) {
  return thread_block();
}
HIPSHIFT_DEVICE thread_block_tile<1> this_thread() { return thread_block_tile<1>(0, 1); }

template <unsigned Size, class Parent>
HIPSHIFT_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  static_assert(!std::is_same<Parent, coalesced_group>::value, "only a block or a tile has tiles of a fixed size");
  if (Size > detail::widest_warp && std::is_same<Parent, thread_block>::value) detail::reset_arrivals();
  return thread_block_tile<Size, Parent>(parent);
}
template <class Group> HIPSHIFT_DEVICE coalesced_group binary_partition(const Group& parent, bool side) {
  const mask_t yes = ballot_sync(parent.get_mask(), side), no = ballot_sync(parent.get_mask(), !side);
  return yes && no ? coalesced_group(side ? yes : no, side, 2) : coalesced_group(yes | no);
}
template <class Group, class Label>
HIPSHIFT_DEVICE coalesced_group labeled_partition(const Group& parent, Label label) {
  const mask_t peers = hipshift::match_any_sync(parent.get_mask(), label), leader = peers & -peers;
  const mask_t leaders = ballot_sync(parent.get_mask(), leader == lanemask_eq());
  return coalesced_group(peers, detail::lane_count(leaders & (leader - 1)), detail::lane_count(leaders));
}
}  // namespace cooperative_groups
}  // namespace hipshift
#endif
#endif
