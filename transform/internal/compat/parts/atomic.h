// Atomics with a scope.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_ATOMIC)
#define HIPSHIFT_PART_ATOMIC
namespace hipshift {
#if HIPSHIFT_AMD_KERNELS
// What is atomic for the device is atomic for a block.
#define HIPSHIFT_BLOCK(name) \
  template <class T> HIPSHIFT_DEVICE T name##_block(T* p, detail::converted<T> value) { return name(p, value); }
HIPSHIFT_BLOCK(atomicAdd)
HIPSHIFT_BLOCK(atomicSub)
HIPSHIFT_BLOCK(atomicExch)
HIPSHIFT_BLOCK(atomicMin)
HIPSHIFT_BLOCK(atomicMax)
HIPSHIFT_BLOCK(atomicInc)
HIPSHIFT_BLOCK(atomicDec)
HIPSHIFT_BLOCK(atomicAnd)
HIPSHIFT_BLOCK(atomicOr)
HIPSHIFT_BLOCK(atomicXor)
#undef HIPSHIFT_BLOCK
template <class T> HIPSHIFT_DEVICE T atomicCAS_block(T* p, detail::converted<T> expected, detail::converted<T> value) {
  return atomicCAS(p, expected, value);
}

namespace detail {
template <class Next> HIPSHIFT_DEVICE unsigned update_for_system(unsigned* p, Next next) {
  unsigned old = __atomic_load_n(p, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(p, &old, next(old), true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {}
  return old;
}
}  // namespace detail
HIPSHIFT_DEVICE unsigned atomicInc_system(unsigned* p, unsigned limit) {
  return detail::update_for_system(p, [=](unsigned old) { return old >= limit ? 0 : old + 1; });
}
HIPSHIFT_DEVICE unsigned atomicDec_system(unsigned* p, unsigned limit) {
  return detail::update_for_system(p, [=](unsigned old) { return old == 0 || old > limit ? limit : old - 1; });
}
#else
// @forwards
#endif
}  // namespace hipshift
#endif
