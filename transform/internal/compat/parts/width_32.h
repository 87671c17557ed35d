// The width of a warp: 32 lanes on every GPU.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_WIDTH)
#define HIPSHIFT_PART_WIDTH
namespace hipshift {
using mask_t = unsigned;

#if defined(__NVCC__) && defined(__CUDA_ARCH__)  // nvcc binds references only to device variables
__device__ constexpr int warp_size = 32;
#else
constexpr int warp_size = 32;
#endif
constexpr mask_t full_mask = 0xffffffffu;

HIPSHIFT_HOST_DEVICE constexpr int logical_warp_size(int /*hardware*/) { return warp_size; }

// cub::WarpMask: the lanes of the logical warp with some index in a warp.
template <int Lanes, int /*architecture*/ = 0> HIPSHIFT_HOST_DEVICE constexpr mask_t warp_mask(unsigned index) {
  return full_mask >> (warp_size - Lanes) << (Lanes < warp_size && (Lanes & (Lanes - 1)) == 0 ? index * Lanes : 0);
}

inline hipError_t device_get_attribute(int* value, hipDeviceAttribute_t attribute, int device) {
  const hipError_t status = hipDeviceGetAttribute(value, attribute, device);
  if (status == hipSuccess && attribute == hipDeviceAttributeWarpSize) *value = warp_size;
  return status;
}

namespace detail {
using mask_argument = mask_t;
constexpr int widest_warp = 32;
HIPSHIFT_DEVICE int warp_lanes() { return widest_warp; }
HIPSHIFT_DEVICE mask_t every_lane() { return full_mask; }
}  // namespace detail
}  // namespace hipshift
#endif
