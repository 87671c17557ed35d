// Warp votes and the warp barrier. A lane that has exited takes no part, even if the mask names it.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_VOTE)
#define HIPSHIFT_PART_VOTE
namespace hipshift {
#if HIPSHIFT_AMD_KERNELS
HIPSHIFT_DEVICE mask_t activemask() { return detail::vote(true); }

HIPSHIFT_DEVICE mask_t ballot_sync(detail::mask_argument mask, int predicate) {
  return detail::vote(predicate != 0) & mask;
}
HIPSHIFT_DEVICE int any_sync(detail::mask_argument mask, int predicate) { return ballot_sync(mask, predicate) != 0; }
HIPSHIFT_DEVICE int all_sync(detail::mask_argument mask, int predicate) { return ballot_sync(mask, !predicate) == 0; }
HIPSHIFT_DEVICE int uni_sync(detail::mask_argument mask, int predicate) {
  const mask_t yes = ballot_sync(mask, predicate), no = ballot_sync(mask, !predicate);
  return yes == 0 || no == 0;
}

HIPSHIFT_DEVICE mask_t ballot(int predicate) { return ballot_sync(full_mask, predicate); }
HIPSHIFT_DEVICE int any(int predicate) { return any_sync(full_mask, predicate); }
HIPSHIFT_DEVICE int all(int predicate) { return all_sync(full_mask, predicate); }

// The lanes are in step already; what remains is to order their memory accesses.
HIPSHIFT_DEVICE void syncwarp(detail::mask_argument = full_mask) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
#else
// @forwards
#endif
}  // namespace hipshift
#endif
