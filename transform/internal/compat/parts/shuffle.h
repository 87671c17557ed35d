// Warp shuffles.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_SHUFFLE)
#define HIPSHIFT_PART_SHUFFLE
namespace hipshift {
#if HIPSHIFT_AMD_KERNELS
// A broadcast often passes a variable that only the source lane has set. Unless told, clang assumes that all did.
#if __has_attribute(maybe_undef)
#define HIPSHIFT_MAYBE_UNSET __attribute__((maybe_undef))
#else
#define HIPSHIFT_MAYBE_UNSET
#endif

namespace detail {
// The type that CUDA's overloads choose for an argument: int for a short or a bool, and a half stays a half.
struct overloads {
  __device__ static int choose(int);
  __device__ static unsigned choose(unsigned);
  __device__ static long choose(long);
  __device__ static unsigned long choose(unsigned long);
  __device__ static long long choose(long long);
  __device__ static unsigned long long choose(unsigned long long);
  __device__ static float choose(float);
  __device__ static double choose(double);
};
template <class T, class = typename std::enable_if<!is_half_or_bfloat<T>::value>::type>
__device__ auto operand_of(T* value, int) -> decltype(overloads::choose(*value));
template <class T> __device__ T operand_of(T*, long);
template <class T> using operand = decltype(detail::operand_of(static_cast<T*>(nullptr), 0));

// As PTX defines them: an offset counts modulo the warp, and a lane that finds no source reads itself.
HIPSHIFT_DEVICE unsigned source_at(unsigned lane, int width) { return (lane_id() & -width) | (lane & (width - 1)); }
HIPSHIFT_DEVICE unsigned source_up(unsigned delta, int width) {
  delta &= warp_lanes() - 1;
  return (lane_id() & (width - 1)) >= delta ? lane_id() - delta : lane_id();
}
HIPSHIFT_DEVICE unsigned source_within(unsigned lane, int width) {
  return lane <= (lane_id() | (width - 1)) ? lane : lane_id();
}
HIPSHIFT_DEVICE unsigned source_down(unsigned delta, int width) {
  return source_within(lane_id() + (delta & (warp_lanes() - 1)), width);
}
// An earlier segment may be read, a later one not.
HIPSHIFT_DEVICE unsigned source_xor(unsigned bits, int width) {
  return source_within(lane_id() ^ (bits & (warp_lanes() - 1)), width);
}
}  // namespace detail

// The mask only names the lanes to wait for, and those of a wavefront run in lockstep.
#define HIPSHIFT_SHUFFLE(name, Offset, source)                                                                       \
  template <class T>                                                                                                 \
  HIPSHIFT_DEVICE detail::operand<T> name(HIPSHIFT_MAYBE_UNSET T value, Offset offset,                               \
                                          int width = detail::warp_lanes()) {                                        \
    width = width < detail::warp_lanes() ? width : detail::warp_lanes();                                             \
    return detail::read_lane<detail::operand<T>>(value, detail::source(offset, width));                              \
  }                                                                                                                  \
  template <class T>                                                                                                 \
  HIPSHIFT_DEVICE detail::operand<T> name##_sync(detail::mask_argument, HIPSHIFT_MAYBE_UNSET T value, Offset offset, \
                                                 int width = detail::warp_lanes()) {                                 \
    return hipshift::name(value, offset, width);                                                                     \
  }
HIPSHIFT_SHUFFLE(shfl, int, source_at)
HIPSHIFT_SHUFFLE(shfl_up, unsigned, source_up)
HIPSHIFT_SHUFFLE(shfl_down, unsigned, source_down)
HIPSHIFT_SHUFFLE(shfl_xor, int, source_xor)
#undef HIPSHIFT_SHUFFLE
#else
// @forwards
#endif
}  // namespace hipshift
#endif
