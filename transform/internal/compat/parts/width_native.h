// The width of a warp: that of the hardware, which is no constant.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_WIDTH)
#define HIPSHIFT_PART_WIDTH
namespace hipshift {
#ifdef __HIP_PLATFORM_NVIDIA__
using mask_t = unsigned;
#else
using mask_t = unsigned long long;
#endif
constexpr mask_t full_mask = ~mask_t{0};

HIPSHIFT_HOST_DEVICE constexpr int logical_warp_size(int hardware) { return hardware; }

inline hipError_t device_get_attribute(int* value, hipDeviceAttribute_t attribute, int device) {
  return hipDeviceGetAttribute(value, attribute, device);
}

#if HIPSHIFT_AMD_KERNELS
namespace detail {
// 32 ones mean every lane only in a 32-bit type; in a 64-bit one they are the lower half, as a ballot may give it.
class mask_argument {
  mask_t lanes_;

 public:
  template <class T>
  HIPSHIFT_DEVICE mask_argument(T mask)
      : lanes_(sizeof(T) <= 4 && static_cast<unsigned>(mask) == ~0u ? full_mask : static_cast<mask_t>(mask)) {}
  HIPSHIFT_DEVICE operator mask_t() const { return lanes_; }
};
constexpr int widest_warp = 64;
HIPSHIFT_DEVICE int warp_lanes() { return warpSize; }
HIPSHIFT_DEVICE mask_t every_lane() { return full_mask >> (widest_warp - warp_lanes()); }
}  // namespace detail
#endif
}  // namespace hipshift
#endif
