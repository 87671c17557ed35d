// What all parts share.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_BASE)
#define HIPSHIFT_PART_BASE
#include <hip/hip_runtime.h>
#include <type_traits>

// 1 when compiling kernels for AMD; 0 on NVIDIA and in a plain host compiler.
#if defined(__HIP__) && !defined(__HIP_PLATFORM_NVIDIA__)
#define HIPSHIFT_AMD_KERNELS 1
#else
#define HIPSHIFT_AMD_KERNELS 0
#endif

#define HIPSHIFT_DEVICE __device__ __forceinline__
#define HIPSHIFT_HOST_DEVICE __host__ __device__ __forceinline__

// First in a block: each floating-point operation in it is rounded by itself, never fused or reordered.
#ifdef __clang__
#define HIPSHIFT_EXACT_FP _Pragma("clang fp contract(off) reassociate(off)")
#else
#define HIPSHIFT_EXACT_FP
#endif

// Templates, so that the original need not be declared unless it is called; two, since a helper may have its name.
#define HIPSHIFT_CALL(space, name, callee) \
  template <class... Args> space auto name(Args... a) -> decltype(callee(a...)) { return callee(a...); }
#define HIPSHIFT_FORWARD_AS(space, name, original) \
  HIPSHIFT_CALL(space, original_##name, original)  \
  HIPSHIFT_CALL(space, name, original_##name)
#define HIPSHIFT_FORWARD(name, original) HIPSHIFT_FORWARD_AS(HIPSHIFT_DEVICE, name, original)
#define HIPSHIFT_FORWARD_HD(name, original) HIPSHIFT_FORWARD_AS(HIPSHIFT_HOST_DEVICE, name, original)

#ifndef __HIP_PLATFORM_NVIDIA__
struct __half;
struct __half2;
struct __hip_bfloat16;
struct __hip_bfloat162;

namespace hipshift {
namespace detail {
// Keeps a parameter out of deduction, so that its argument converts as it does for CUDA's overloads.
template <class T> using converted = typename std::enable_if<true, T>::type;

template <class T>
using is_half = std::integral_constant<bool, std::is_same<T, __half>::value || std::is_same<T, __half2>::value>;
template <class T>
using is_half_or_bfloat = std::integral_constant<bool, is_half<T>::value || std::is_same<T, __hip_bfloat16>::value ||
                                                           std::is_same<T, __hip_bfloat162>::value>;

enum class rounding { rn, rz, ru, rd };  // to nearest even, toward zero, up, down

template <class To, class From> HIPSHIFT_HOST_DEVICE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From), "the sizes must agree");
  To to;
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}
}  // namespace detail
}  // namespace hipshift
#endif
#endif
