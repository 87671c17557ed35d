// Cooperative groups with CUDA's members. This part and the next two need <hip/hip_cooperative_groups.h> first.
// The types are not HIP's, whose members differ between releases and whose coalesced groups span a whole wavefront.
#if defined(__cplusplus) && defined(HIP_INCLUDE_HIP_HIP_COOPERATIVE_GROUP_H) && !defined(HIPSHIFT_PART_GROUPS)
#define HIPSHIFT_PART_GROUPS
#if HIPSHIFT_AMD_KERNELS
namespace hipshift {
namespace detail {
HIPSHIFT_DEVICE unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }
HIPSHIFT_DEVICE unsigned rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
HIPSHIFT_DEVICE unsigned lane_count(mask_t lanes) { return __builtin_popcountll(lanes); }
HIPSHIFT_DEVICE mask_t lowest_lanes(unsigned count) {
  return count >= widest_warp ? full_mask : (mask_t{1} << count) - 1;
}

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
    const unsigned first = static_cast<unsigned>(rank_ / tile_size * tile_size),
                   left = static_cast<unsigned>(size_) - first;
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
  HIPSHIFT_DEVICE operator ::cooperative_groups::thread_block() const {
    return ::cooperative_groups::this_thread_block();
  }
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
  static HIPSHIFT_DEVICE unsigned long long block_rank() {
    return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static HIPSHIFT_DEVICE unsigned long long size() { return num_blocks() * detail::block_threads(); }
  static HIPSHIFT_DEVICE unsigned long long num_threads() { return size(); }
  static HIPSHIFT_DEVICE unsigned long long thread_rank() {
    return block_rank() * detail::block_threads() + detail::rank_in_block();
  }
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
  template <class T> HIPSHIFT_DEVICE mask_t match_any(T value) const {
    return ranks(hipshift::match_any_sync(members_, value));
  }
  template <class T> HIPSHIFT_DEVICE mask_t match_all(T value, int& same) const {
    return ranks(hipshift::match_all_sync(members_, value, &same));
  }
  friend HIPSHIFT_DEVICE coalesced_group tiled_partition(const coalesced_group& parent, unsigned tile_size) {
    return coalesced_group(parent.tile_lanes(tile_size), parent.thread_rank() / tile_size,
                           (parent.size() + tile_size - 1) / tile_size);
  }
};

HIPSHIFT_DEVICE thread_block this_thread_block() { return thread_block(); }
HIPSHIFT_DEVICE grid_group this_grid() { return grid_group(); }
HIPSHIFT_DEVICE coalesced_group coalesced_threads() { return coalesced_group(activemask()); }
template <class Group> HIPSHIFT_DEVICE void synchronize(const Group& group) { group.sync(); }

HIPSHIFT_DEVICE thread_group tiled_partition(const thread_group& parent, unsigned tile_size) {
  return thread_group(parent.tile_lanes(tile_size));
}
__device__ coalesced_group tiled_partition(const coalesced_group& parent, unsigned tile_size);
}  // namespace cooperative_groups
}  // namespace hipshift
#endif
#endif
