// Advice and prefetching for managed memory, with a device number as up to CUDA 12 or a location as from CUDA 13.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_MANAGED)
#define HIPSHIFT_PART_MANAGED
namespace hipshift {
// hipMemLocationTypeHost, which old releases lack.
const hipMemLocationType mem_location_type_host = static_cast<hipMemLocationType>(2);

namespace detail {
// False for the locations that no device number stands for: the NUMA nodes.
inline bool device_at(const hipMemLocation& location, int* device) {
  const int type = location.type;
  *device = type == hipMemLocationTypeDevice ? location.id : hipCpuDeviceId;
  return type == hipMemLocationTypeDevice || type == mem_location_type_host;
}

// HIP itself changes from the number to the location; the last argument picks the number where both would do.
template <class Device>
auto advise(const void* p, size_t bytes, hipMemoryAdvise advice, Device device, int)
    -> decltype(hipMemAdvise(p, bytes, advice, device)) {
  return hipMemAdvise(p, bytes, advice, device);
}
template <class Advice> hipError_t advise(const void* p, size_t bytes, Advice advice, int device, long) {
  hipMemLocation location = {};
  location.type = device == hipCpuDeviceId ? mem_location_type_host : hipMemLocationTypeDevice;
  location.id = device;
  return hipMemAdvise(p, bytes, advice, location);
}
}  // namespace detail

inline hipError_t mem_advise(const void* p, size_t bytes, hipMemoryAdvise advice, int device) {
  return detail::advise(p, bytes, advice, device, 0);
}
inline hipError_t mem_advise(const void* p, size_t bytes, hipMemoryAdvise advice, hipMemLocation location) {
  int device;
  const bool ignores_location = advice == hipMemAdviseSetReadMostly || advice == hipMemAdviseUnsetReadMostly ||
                                advice == hipMemAdviseUnsetPreferredLocation;
  if (!detail::device_at(location, &device) && !ignores_location) return hipErrorNotSupported;
  return mem_advise(p, bytes, advice, device);
}

inline hipError_t mem_prefetch_async(const void* p, size_t bytes, int device, hipStream_t stream = nullptr) {
  return hipMemPrefetchAsync(p, bytes, device, stream);
}
inline hipError_t mem_prefetch_async(const void* p, size_t bytes, hipMemLocation location, unsigned flags,
                                     hipStream_t stream = nullptr) {
  int device;
  if (flags != 0) return hipErrorInvalidValue;
  return detail::device_at(location, &device) ? mem_prefetch_async(p, bytes, device, stream) : hipErrorNotSupported;
}
}  // namespace hipshift
#endif
