// Stopping and pausing a thread.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_CONTROL)
#define HIPSHIFT_PART_CONTROL
namespace hipshift {
#if HIPSHIFT_AMD_KERNELS
[[noreturn]] HIPSHIFT_DEVICE void trap() { __builtin_trap(); }

// CUDA promises between zero and twice the time, and at most a millisecond. One sleep is up to 64 clock cycles.
HIPSHIFT_DEVICE void nanosleep(unsigned nanoseconds) {
  for (unsigned sleeps = (nanoseconds < 1000000 ? nanoseconds : 1000000) / 64; sleeps; --sleeps)
    __builtin_amdgcn_s_sleep(1);
}
#else
// @forwards
#endif
}  // namespace hipshift
#endif
