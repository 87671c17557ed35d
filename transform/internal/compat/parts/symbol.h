// CUDA's graph functions take a device variable or its address, and HIP's only the address.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_SYMBOL)
#define HIPSHIFT_PART_SYMBOL
namespace hipshift {
inline const void* symbol_address(const void* address) { return address; }
template <class T> const void* symbol_address(const T& variable) { return (const void*)&variable; }
}  // namespace hipshift
#endif
