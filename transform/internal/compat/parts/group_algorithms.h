// Cooperative groups: reductions, scans and copies.
#if defined(__cplusplus) && defined(HIP_INCLUDE_HIP_HIP_COOPERATIVE_GROUP_H) && !defined(HIPSHIFT_PART_GROUP_ALGORITHMS)
#define HIPSHIFT_PART_GROUP_ALGORITHMS
#if HIPSHIFT_AMD_KERNELS
namespace hipshift {
namespace detail {
template <class T> using value_of = typename std::decay<T>::type;

template <class Group, class T, class Op> HIPSHIFT_DEVICE T scan_by_shuffles(const Group& group, T value, Op& op) {
  for (unsigned step = 1; step < group.size(); step *= 2) {
    const T below = group.shfl_up(value, step);
    if (group.thread_rank() >= step) value = op(below, value);
  }
  return value;
}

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
  template <unsigned Size, class T, class Op>
  static HIPSHIFT_DEVICE T reduce(const tile<Size, false>& group, T value, Op& op) {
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
  template <unsigned Size, class T, class Op>
  static HIPSHIFT_DEVICE T reduce(const tile<Size, true>&, T value, Op& op) {
    return exchange<Size>(reduce(sized<32>(0, 1), value, op), [&](const T* boxes, unsigned) -> T {
      T total = boxes[0];
      for (unsigned run = 1; run < Size / 32; ++run) total = op(total, boxes[run]);
      return total;
    });
  }
  template <unsigned Size, class T> static HIPSHIFT_DEVICE T previous(const tile<Size, true>&, T value) {
    const T within = previous(sized<32>(0, 1), value);
    return exchange<Size>(value, [&](const T* boxes, unsigned run) -> T {
      return run && rank_in_block() % 32 == 0 ? boxes[run - 1] : within;
    });
  }
};

template <class Word, class Group>
HIPSHIFT_DEVICE void copy_together(const Group& group, void* to, const void* from, size_t bytes) {
  for (size_t at = group.thread_rank() * sizeof(Word); at < bytes; at += group.size() * sizeof(Word)) {
    __builtin_memcpy(__builtin_assume_aligned(static_cast<char*>(to) + at, sizeof(Word)),
                     __builtin_assume_aligned(static_cast<const char*>(from) + at, sizeof(Word)), sizeof(Word));
  }
}
}  // namespace detail

namespace cooperative_groups {
// Unlike the standard library's, less and greater give the value.
#define HIPSHIFT_OPERATOR(name, result)                             \
  template <class T> struct name {                                  \
    HIPSHIFT_DEVICE T operator()(T a, T b) const { return result; } \
  };
HIPSHIFT_OPERATOR(plus, a + b)
HIPSHIFT_OPERATOR(less, b < a ? b : a)
HIPSHIFT_OPERATOR(greater, a < b ? b : a)
HIPSHIFT_OPERATOR(bit_and, a & b)
HIPSHIFT_OPERATOR(bit_or, a | b)
HIPSHIFT_OPERATOR(bit_xor, a ^ b)
#undef HIPSHIFT_OPERATOR

template <class Group, class T, class Op>
HIPSHIFT_DEVICE auto reduce(const Group& group, T&& value, Op&& op) -> detail::value_of<decltype(op(value, value))> {
  return detail::collectives::reduce(group, static_cast<detail::value_of<decltype(op(value, value))>>(value), op);
}
template <class Group, class T, class Op = plus<detail::value_of<T>>>
HIPSHIFT_DEVICE auto inclusive_scan(const Group& group, T&& value, Op&& op = Op())
    -> detail::value_of<decltype(op(value, value))> {
  return detail::collectives::scan(group, static_cast<detail::value_of<decltype(op(value, value))>>(value), op);
}
// The first thread gets a value-initialized result, whatever the operator.
template <class Group, class T, class Op = plus<detail::value_of<T>>>
HIPSHIFT_DEVICE auto exclusive_scan(const Group& group, T&& value, Op&& op = Op())
    -> detail::value_of<decltype(op(value, value))> {
  auto before = detail::collectives::previous(group, cooperative_groups::inclusive_scan(group, value, op));
  return group.thread_rank() == 0 ? decltype(before){} : before;
}

// The copy is made at once, as CUDA does on GPUs that cannot overlap it; waiting is then a barrier.
template <class Group> HIPSHIFT_DEVICE void memcpy_async(const Group& group, void* to, const void* from, size_t bytes) {
  if ((reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from) | bytes) % sizeof(int) == 0) {
    detail::copy_together<int>(group, to, from, bytes);
  } else {
    detail::copy_together<char>(group, to, from, bytes);
  }
}
template <class Group, class T>
HIPSHIFT_DEVICE void memcpy_async(const Group& group, T* to, size_t room, const T* from, size_t count) {
  cooperative_groups::memcpy_async(group, to, from, (room < count ? room : count) * sizeof(T));
}
template <class Group> HIPSHIFT_DEVICE void wait(const Group& group) { group.sync(); }
template <unsigned Pending, class Group> HIPSHIFT_DEVICE void wait_prior(const Group& group) { group.sync(); }
}  // namespace cooperative_groups
}  // namespace hipshift
#elif defined(__CUDACC__)
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace hipshift {
namespace cooperative_groups = ::cooperative_groups;
}
#else
namespace hipshift {
namespace cooperative_groups {}
}  // namespace hipshift
#endif
#endif
