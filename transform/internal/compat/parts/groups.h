// Cooperative groups with CUDA's members and collectives. Needs <hip/hip_cooperative_groups.h> first.
// The types are not HIP's, whose members differ between releases and whose coalesced groups span a whole wavefront.
#if defined(__cplusplus) && defined(HIP_INCLUDE_HIP_HIP_COOPERATIVE_GROUP_H) && !defined(HIPSHIFT_PART_GROUPS)
#define HIPSHIFT_PART_GROUPS
#if HIPSHIFT_AMD_KERNELS
namespace hipshift {
namespace detail {
HIPSHIFT_DEVICE unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }
HIPSHIFT_DEVICE unsigned rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
HIPSHIFT_DEVICE unsigned lane_count(mask_t lanes) { return __builtin_popcountll(lanes); }
HIPSHIFT_DEVICE mask_t lowest_lanes(unsigned count) { return count >= widest_warp ? full_mask : (mask_t{1} << count) - 1; }

HIPSHIFT_DEVICE unsigned lane_of_rank(mask_t members, unsigned rank) {
  unsigned lane = 0;
  for (unsigned step = widest_warp / 2; step; step /= 2) {
    if (lane_count(members & lowest_lanes(lane + step)) <= rank) lane += step;
  }
  return lane;
}
// Renumbers a set of lanes by their ranks among the members.
HIPSHIFT_DEVICE mask_t ranks_of(mask_t members, mask_t lanes) {
  if ((members & (members + 1)) == 0) return lanes;
  mask_t ranks = 0;
  for (; lanes; lanes &= lanes - 1) ranks |= mask_t{1} << lane_count(members & (lanes - 1) & ~lanes);
  return ranks;
}

// Tiles wider than a warp meet at counters in shared memory: one for each tile of each size from 64 to 1024.
constexpr unsigned most_threads = 1024, tile_counters = most_threads / 32;
HIPSHIFT_DEVICE unsigned* arrivals() {
  __shared__ unsigned counters[tile_counters];
  return counters;
}
HIPSHIFT_DEVICE void reset_arrivals() {
  __syncthreads();
  if (rank_in_block() < tile_counters) arrivals()[rank_in_block()] = 0;
  __syncthreads();
}
HIPSHIFT_DEVICE void sync_wide_tile(unsigned size) {
  const unsigned wavefronts = size / static_cast<int>(warpSize);
  __threadfence_block();
  __builtin_amdgcn_wave_barrier();
  if (wavefronts > 1 && __lane_id() == 0) {
    unsigned* counter = arrivals() + (most_threads + rank_in_block()) / size;
    const unsigned goal = (__atomic_fetch_add(counter, 1, __ATOMIC_RELAXED) / wavefronts + 1) * wavefronts;
    while (static_cast<int>(__atomic_load_n(counter, __ATOMIC_RELAXED) - goal) < 0) __builtin_amdgcn_s_sleep(1);
  }
  __builtin_amdgcn_wave_barrier();
  __threadfence_block();
}
// One value for each run of 32 threads.
template <class T> HIPSHIFT_DEVICE T* mailboxes() {
  struct alignas(T) storage { unsigned char bytes[sizeof(T)]; };
  __shared__ storage boxes[most_threads / 32];
  return reinterpret_cast<T*>(boxes);
}

template <class T> using value_of = typename std::decay<T>::type;
}  // namespace detail

namespace cooperative_groups {
using ::cooperative_groups::group_size;
using ::cooperative_groups::multi_grid_group;
using ::cooperative_groups::sync;
using ::cooperative_groups::this_multi_grid;
using ::cooperative_groups::thread_rank;

// Any group, with its kind decided at run time.
class thread_group {
 protected:
  enum class kind { grid, block, wide_tile, lanes };
  HIPSHIFT_DEVICE thread_group(kind k, mask_t members, unsigned long long size, unsigned long long rank)
      : kind_(k), members_(members), size_(size), rank_(rank) {}
  HIPSHIFT_DEVICE explicit thread_group(mask_t members)
      : thread_group(kind::lanes, members, detail::lane_count(members), detail::lane_count(members & lanemask_lt())) {}

  // The lanes of this thread's share when the group is cut into tiles of at most a warp.
  HIPSHIFT_DEVICE mask_t tile_lanes(unsigned tile_size) const {
    const unsigned first = static_cast<unsigned>(rank_ / tile_size * tile_size), left = static_cast<unsigned>(size_) - first;
    const unsigned count = left < tile_size ? left : tile_size;
    if (kind_ != kind::lanes) return detail::lowest_lanes(count) << (lane_id() & -tile_size);
    return members_ & ~detail::lowest_lanes(detail::lane_of_rank(members_, first)) &
           detail::lowest_lanes(detail::lane_of_rank(members_, first + count - 1) + 1);
  }
  friend __device__ thread_group tiled_partition(const thread_group& parent, unsigned tile_size);

  kind kind_;
  mask_t members_;
  unsigned long long size_, rank_;

 public:
  HIPSHIFT_DEVICE unsigned long long size() const { return size_; }
  HIPSHIFT_DEVICE unsigned long long num_threads() const { return size_; }
  HIPSHIFT_DEVICE unsigned long long thread_rank() const { return rank_; }
  HIPSHIFT_DEVICE void sync() const {
    switch (kind_) {
      case kind::grid: return ::cooperative_groups::this_grid().sync();
      case kind::block: return __syncthreads();
      case kind::wide_tile: return detail::sync_wide_tile(static_cast<unsigned>(size_));
      case kind::lanes: return syncwarp();
    }
  }
};

class thread_block : public thread_group {
 public:
  HIPSHIFT_DEVICE explicit thread_block() : thread_group(kind::block, 0, size(), thread_rank()) {}
  HIPSHIFT_DEVICE operator ::cooperative_groups::thread_block() const { return ::cooperative_groups::this_thread_block(); }
  static HIPSHIFT_DEVICE void sync() { __syncthreads(); }
  static HIPSHIFT_DEVICE unsigned size() { return detail::block_threads(); }
  static HIPSHIFT_DEVICE unsigned num_threads() { return size(); }
  static HIPSHIFT_DEVICE unsigned thread_rank() { return detail::rank_in_block(); }
  static HIPSHIFT_DEVICE dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  static HIPSHIFT_DEVICE dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  static HIPSHIFT_DEVICE dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  static HIPSHIFT_DEVICE dim3 group_dim() { return dim_threads(); }
};

class grid_group : public thread_group {
 public:
  HIPSHIFT_DEVICE explicit grid_group() : thread_group(kind::grid, 0, size(), thread_rank()) {}
  HIPSHIFT_DEVICE operator ::cooperative_groups::grid_group() const { return ::cooperative_groups::this_grid(); }
  static HIPSHIFT_DEVICE bool is_valid() { return ::cooperative_groups::this_grid().is_valid(); }
  static HIPSHIFT_DEVICE void sync() { ::cooperative_groups::this_grid().sync(); }
  static HIPSHIFT_DEVICE unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
  static HIPSHIFT_DEVICE unsigned long long block_rank() { return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
  static HIPSHIFT_DEVICE unsigned long long size() { return num_blocks() * detail::block_threads(); }
  static HIPSHIFT_DEVICE unsigned long long num_threads() { return size(); }
  static HIPSHIFT_DEVICE unsigned long long thread_rank() { return block_rank() * detail::block_threads() + detail::rank_in_block(); }
  static HIPSHIFT_DEVICE dim3 block_index() { return thread_block::group_index(); }
  static HIPSHIFT_DEVICE dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
  static HIPSHIFT_DEVICE dim3 group_dim() { return dim_blocks(); }
};

// Any set of lanes of one warp.
class coalesced_group : public thread_group {
  unsigned meta_rank_, meta_size_;
  HIPSHIFT_DEVICE mask_t ranks(mask_t lanes) const { return detail::ranks_of(members_, lanes); }

 public:
  HIPSHIFT_DEVICE explicit coalesced_group(mask_t members, unsigned meta_rank = 0, unsigned meta_size = 1)
      : thread_group(members), meta_rank_(meta_rank), meta_size_(meta_size) {}
  HIPSHIFT_DEVICE mask_t get_mask() const { return members_; }
  HIPSHIFT_DEVICE unsigned size() const { return static_cast<unsigned>(size_); }
  HIPSHIFT_DEVICE unsigned num_threads() const { return size(); }
  HIPSHIFT_DEVICE unsigned thread_rank() const { return static_cast<unsigned>(rank_); }
  HIPSHIFT_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  HIPSHIFT_DEVICE unsigned meta_group_size() const { return meta_size_; }
  HIPSHIFT_DEVICE void sync() const { syncwarp(); }

  template <class T> HIPSHIFT_DEVICE T shfl(HIPSHIFT_MAYBE_UNSET T value, unsigned rank) const {
    return detail::read_lane(value, detail::lane_of_rank(members_, rank % size()));
  }
  template <class T> HIPSHIFT_DEVICE T shfl_up(HIPSHIFT_MAYBE_UNSET T value, unsigned delta) const {
    return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
  }
  template <class T> HIPSHIFT_DEVICE T shfl_down(HIPSHIFT_MAYBE_UNSET T value, unsigned delta) const {
    return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
  }
  HIPSHIFT_DEVICE int any(int predicate) const { return any_sync(members_, predicate); }
  HIPSHIFT_DEVICE int all(int predicate) const { return all_sync(members_, predicate); }
  HIPSHIFT_DEVICE mask_t ballot(int predicate) const { return ranks(ballot_sync(members_, predicate)); }
  template <class T> HIPSHIFT_DEVICE mask_t match_any(T value) const { return ranks(hipshift::match_any_sync(members_, value)); }
  template <class T> HIPSHIFT_DEVICE mask_t match_all(T value, int& same) const {
    return ranks(hipshift::match_all_sync(members_, value, &same));
  }
  friend HIPSHIFT_DEVICE coalesced_group tiled_partition(const coalesced_group& parent, unsigned tile_size) {
    return coalesced_group(parent.tile_lanes(tile_size), parent.thread_rank() / tile_size, (parent.size() + tile_size - 1) / tile_size);
  }
};
}  // namespace cooperative_groups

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
#define HIPSHIFT_TILE_SHUFFLE(name, source)                                                      \
  template <class T> HIPSHIFT_DEVICE T name(HIPSHIFT_MAYBE_UNSET T value, unsigned offset) const { \
    return detail::read_lane(value, source(offset, Size));                                       \
  }
  HIPSHIFT_TILE_SHUFFLE(shfl, source_at)
  HIPSHIFT_TILE_SHUFFLE(shfl_up, source_up)
  HIPSHIFT_TILE_SHUFFLE(shfl_down, source_down)
  HIPSHIFT_TILE_SHUFFLE(shfl_xor, source_xor)
#undef HIPSHIFT_TILE_SHUFFLE
  HIPSHIFT_DEVICE int any(int predicate) const { return any_sync(get_mask(), predicate); }
  HIPSHIFT_DEVICE int all(int predicate) const { return all_sync(get_mask(), predicate); }
  HIPSHIFT_DEVICE ranks ballot(int predicate) const { return static_cast<ranks>(ballot_sync(get_mask(), predicate) >> first()); }
  template <class T> HIPSHIFT_DEVICE ranks match_any(T value) const {
    return static_cast<ranks>(hipshift::match_any_sync(get_mask(), value) >> first());
  }
  template <class T> HIPSHIFT_DEVICE ranks match_all(T value, int& same) const {
    return static_cast<ranks>(hipshift::match_all_sync(get_mask(), value, &same) >> first());
  }
};

// A tile of several warps. As in CUDA, it has no ballots or matches, and all its threads must ask shfl for the same rank.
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

template <class Group, class T, class Op> HIPSHIFT_DEVICE T scan_by_shuffles(const Group& group, T value, Op& op) {
  for (unsigned step = 1; step < group.size(); step *= 2) {
    const T below = group.shfl_up(value, step);
    if (group.thread_rank() >= step) value = op(below, value);
  }
  return value;
}
}  // namespace detail

namespace cooperative_groups {
template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public detail::tile<Size> {
  static_assert(Size != 0 && (Size & (Size - 1)) == 0 && Size <= detail::most_threads, "a tile's size is a power of two up to 1024");
  unsigned meta_rank_, meta_size_;

 public:
  HIPSHIFT_DEVICE thread_block_tile(unsigned meta_rank, unsigned meta_size) : meta_rank_(meta_rank), meta_size_(meta_size) {}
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

HIPSHIFT_DEVICE thread_block this_thread_block() { return thread_block(); }
template <unsigned N> HIPSHIFT_DEVICE thread_block this_thread_block(block_tile_memory<N>&) { return thread_block(); }
HIPSHIFT_DEVICE grid_group this_grid() { return grid_group(); }
HIPSHIFT_DEVICE coalesced_group coalesced_threads() { return coalesced_group(activemask()); }
HIPSHIFT_DEVICE thread_block_tile<1> this_thread() { return thread_block_tile<1>(0, 1); }
template <class Group> HIPSHIFT_DEVICE void synchronize(const Group& group) { group.sync(); }

HIPSHIFT_DEVICE thread_group tiled_partition(const thread_group& parent, unsigned tile_size) {
  return thread_group(parent.tile_lanes(tile_size));
}
__device__ coalesced_group tiled_partition(const coalesced_group& parent, unsigned tile_size);
template <unsigned Size, class Parent> HIPSHIFT_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  static_assert(!std::is_same<Parent, coalesced_group>::value, "only a block or a tile has tiles of a fixed size");
  if (Size > detail::widest_warp && std::is_same<Parent, thread_block>::value) detail::reset_arrivals();
  return thread_block_tile<Size, Parent>(parent);
}
template <class Group> HIPSHIFT_DEVICE coalesced_group binary_partition(const Group& parent, bool side) {
  const mask_t yes = ballot_sync(parent.get_mask(), side), no = ballot_sync(parent.get_mask(), !side);
  return yes && no ? coalesced_group(side ? yes : no, side, 2) : coalesced_group(yes | no);
}
template <class Group, class Label> HIPSHIFT_DEVICE coalesced_group labeled_partition(const Group& parent, Label label) {
  const mask_t peers = hipshift::match_any_sync(parent.get_mask(), label), leader = peers & -peers;
  const mask_t leaders = ballot_sync(parent.get_mask(), leader == lanemask_eq());
  return coalesced_group(peers, detail::lane_count(leaders & (leader - 1)), detail::lane_count(leaders));
}

// Unlike the standard library's, less and greater give the value.
#define HIPSHIFT_OPERATOR(name, result) \
  template <class T> struct name { HIPSHIFT_DEVICE T operator()(T a, T b) const { return result; } };
HIPSHIFT_OPERATOR(plus, a + b)
HIPSHIFT_OPERATOR(less, b < a ? b : a)
HIPSHIFT_OPERATOR(greater, a < b ? b : a)
HIPSHIFT_OPERATOR(bit_and, a & b)
HIPSHIFT_OPERATOR(bit_or, a | b)
HIPSHIFT_OPERATOR(bit_xor, a ^ b)
#undef HIPSHIFT_OPERATOR
}  // namespace cooperative_groups

namespace detail {
// The collectives, for a coalesced group, a tile within a warp and a wide tile in turn.
struct collectives {
  using lanes = cooperative_groups::coalesced_group;
  template <unsigned Size> using sized = cooperative_groups::thread_block_tile<Size>;

  template <class T, class Op> static HIPSHIFT_DEVICE T scan(const lanes& group, T value, Op& op) {
    return detail::scan_by_shuffles(group, value, op);
  }
  template <class T, class Op> static HIPSHIFT_DEVICE T reduce(const lanes& group, T value, Op& op) {
    return group.shfl(scan(group, value, op), group.size() - 1);
  }
  template <class T> static HIPSHIFT_DEVICE T previous(const lanes& group, T value) { return group.shfl_up(value, 1); }

  template <unsigned Size, class T, class Op> static HIPSHIFT_DEVICE T scan(const tile<Size, false>&, T value, Op& op) {
    return detail::scan_by_shuffles(sized<Size>(0, 1), value, op);
  }
  template <unsigned Size, class T, class Op> static HIPSHIFT_DEVICE T reduce(const tile<Size, false>& group, T value, Op& op) {
    for (unsigned step = Size / 2; step; step /= 2) value = op(value, group.shfl_xor(value, step));
    return value;
  }
  template <unsigned Size, class T> static HIPSHIFT_DEVICE T previous(const tile<Size, false>& group, T value) {
    return group.shfl_up(value, 1);
  }

  // The last thread of each run of 32 posts its value; then every thread reads what it needs.
  template <unsigned Size, class T, class Read> static HIPSHIFT_DEVICE T exchange(T value, Read read) {
    T* boxes = mailboxes<T>() + rank_in_block() / Size * (Size / 32);
    const unsigned run = rank_in_block() % Size / 32;
    if (rank_in_block() % 32 == 31) boxes[run] = value;
    sync_wide_tile(Size);
    value = read(boxes, run);
    sync_wide_tile(Size);
    return value;
  }
  template <unsigned Size, class T, class Op> static HIPSHIFT_DEVICE T scan(const tile<Size, true>&, T value, Op& op) {
    value = scan(sized<32>(0, 1), value, op);
    return exchange<Size>(value, [&](const T* boxes, unsigned run) -> T {
      T total = value;
      while (run--) total = op(boxes[run], total);
      return total;
    });
  }
  template <unsigned Size, class T, class Op> static HIPSHIFT_DEVICE T reduce(const tile<Size, true>&, T value, Op& op) {
    return exchange<Size>(reduce(sized<32>(0, 1), value, op), [&](const T* boxes, unsigned) -> T {
      T total = boxes[0];
      for (unsigned run = 1; run < Size / 32; ++run) total = op(total, boxes[run]);
      return total;
    });
  }
  template <unsigned Size, class T> static HIPSHIFT_DEVICE T previous(const tile<Size, true>&, T value) {
    const T within = previous(sized<32>(0, 1), value);
    return exchange<Size>(value, [&](const T* boxes, unsigned run) -> T { return run && rank_in_block() % 32 == 0 ? boxes[run - 1] : within; });
  }
};
}  // namespace detail

namespace cooperative_groups {
template <class Group, class T, class Op>
HIPSHIFT_DEVICE auto reduce(const Group& group, T&& value, Op&& op) -> detail::value_of<decltype(op(value, value))> {
  return detail::collectives::reduce(group, static_cast<detail::value_of<decltype(op(value, value))>>(value), op);
}
template <class Group, class T, class Op = plus<detail::value_of<T>>>
HIPSHIFT_DEVICE auto inclusive_scan(const Group& group, T&& value, Op&& op = Op()) -> detail::value_of<decltype(op(value, value))> {
  return detail::collectives::scan(group, static_cast<detail::value_of<decltype(op(value, value))>>(value), op);
}
// The first thread gets a value-initialized result, whatever the operator.
template <class Group, class T, class Op = plus<detail::value_of<T>>>
HIPSHIFT_DEVICE auto exclusive_scan(const Group& group, T&& value, Op&& op = Op()) -> detail::value_of<decltype(op(value, value))> {
  auto before = detail::collectives::previous(group, cooperative_groups::inclusive_scan(group, value, op));
  return group.thread_rank() == 0 ? decltype(before){} : before;
}
}  // namespace cooperative_groups
}  // namespace hipshift
#elif defined(__CUDACC__)
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace hipshift { namespace cooperative_groups = ::cooperative_groups; }
#else
namespace hipshift { namespace cooperative_groups {} }  // so that a host compiler can read an alias of it
#endif
#endif
