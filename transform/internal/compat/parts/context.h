// cuCtxCreate as from CUDA 13.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_CONTEXT)
#define HIPSHIFT_PART_CONTEXT
namespace hipshift {
// CUctxCreateParams. HIP has neither execution affinity nor graphics contexts, so only the empty one is accepted.
struct ctx_create_params {
  void* execAffinityParams;
  int numExecAffinityParams;
  void* cigParams;
};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"  // files that create no context include this too
inline hipError_t ctx_create(hipCtx_t* context, const ctx_create_params* params, unsigned flags, hipDevice_t device) {
  if (params && (params->numExecAffinityParams != 0 || params->cigParams)) return hipErrorNotSupported;
  return hipCtxCreate(context, flags, device);
}
#pragma GCC diagnostic pop
}  // namespace hipshift
#endif
