// An element of the braces that initialize a __half_raw. CUDA's first member is the bits, and HIP's the value.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_HALF_RAW)
#define HIPSHIFT_PART_HALF_RAW
namespace hipshift {
#if HIPSHIFT_AMD_KERNELS && defined(__clang__)
HIPSHIFT_HOST_DEVICE constexpr _Float16 half_bits(unsigned short bits) { return __builtin_bit_cast(_Float16, bits); }
#else
HIPSHIFT_HOST_DEVICE constexpr unsigned short half_bits(unsigned short bits) { return bits; }
#endif

// The braces may copy a whole one instead.
template <class T, class = typename std::enable_if<std::is_class<T>::value>::type>
HIPSHIFT_HOST_DEVICE constexpr const T& half_bits(const T& whole) {
  return whole;
}
}  // namespace hipshift
#endif
