// A project's own operators on vector types.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_OPERATORS)
#define HIPSHIFT_PART_OPERATORS
// HIP has operators on float2 and its kin, and CUDA has none. This lets the project's win a tie with HIP's.
#if defined(__clang__) && !defined(__HIP_PLATFORM_NVIDIA__)
#define HIPSHIFT_PREFERRED __attribute__((enable_if(true, "")))
#else
#define HIPSHIFT_PREFERRED
#endif
#endif
