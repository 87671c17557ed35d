// Atomics for types that only CUDA's take. They come before the helpers that call them.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_ATOMIC_OVERLOADS)
#define HIPSHIFT_PART_ATOMIC_OVERLOADS
#if HIPSHIFT_AMD_KERNELS
#define HIPSHIFT_SIGNED_BITS(name)                                                                                                     \
  template <class T>                                                                                                                   \
  HIPSHIFT_DEVICE typename std::enable_if<std::is_same<T, long long>::value, T>::type name(T* p, hipshift::detail::converted<T> value) { \
    using Bits = typename std::make_unsigned<T>::type;                                                                                 \
    return static_cast<T>(name(reinterpret_cast<Bits*>(p), static_cast<Bits>(value)));                                                 \
  }
HIPSHIFT_SIGNED_BITS(atomicAnd)
HIPSHIFT_SIGNED_BITS(atomicOr)
HIPSHIFT_SIGNED_BITS(atomicXor)
HIPSHIFT_SIGNED_BITS(atomicAnd_system)
HIPSHIFT_SIGNED_BITS(atomicOr_system)
HIPSHIFT_SIGNED_BITS(atomicXor_system)
#undef HIPSHIFT_SIGNED_BITS

// As in CUDA, each element is added atomically, and not the whole vector.
#define HIPSHIFT_EACH_FLOAT(name)                                                                                                      \
  template <class T, typename std::enable_if<std::is_same<T, float2>::value || std::is_same<T, float4>::value, int>::type = 0>         \
  HIPSHIFT_DEVICE T name(T* p, hipshift::detail::converted<T> value) {                                                                 \
    using Float = typename std::conditional<true, float, T>::type;                                                                     \
    struct floats { Float at[sizeof(T) / sizeof(float)]; };                                                                            \
    floats each = hipshift::detail::bit_cast<floats>(value);                                                                           \
    for (unsigned i = 0; i < sizeof(T) / sizeof(float); ++i) each.at[i] = name(reinterpret_cast<Float*>(p) + i, each.at[i]);           \
    return hipshift::detail::bit_cast<T>(each);                                                                                        \
  }
HIPSHIFT_EACH_FLOAT(atomicAdd)
HIPSHIFT_EACH_FLOAT(atomicAdd_system)
#undef HIPSHIFT_EACH_FLOAT
#endif
#endif
