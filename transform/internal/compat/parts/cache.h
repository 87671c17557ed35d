// Loads and stores with a cache hint, for every type.
#if defined(__cplusplus) && !defined(HIPSHIFT_PART_CACHE)
#define HIPSHIFT_PART_CACHE
namespace hipshift {
#if HIPSHIFT_AMD_KERNELS
namespace detail {
// A value as the widest words that its alignment allows.
template <class T> struct words_of {
  template <unsigned Bytes, class Word, class Else>
  using from = typename std::conditional<alignof(T) >= Bytes, Word, Else>::type;
  using word = from<8, unsigned long long, from<4, unsigned, from<2, unsigned short, unsigned char>>>;
  word words[sizeof(T) / sizeof(word)];
};
}  // namespace detail

// These hints only say what to evict first.
template <class T> HIPSHIFT_DEVICE T ldca(const T* p) { return *p; }
template <class T> HIPSHIFT_DEVICE T ldcs(const T* p) { return *p; }
template <class T> HIPSHIFT_DEVICE T ldlu(const T* p) { return *p; }
template <class T> HIPSHIFT_DEVICE void stwb(T* p, detail::converted<T> value) { *p = value; }
template <class T> HIPSHIFT_DEVICE void stcs(T* p, detail::converted<T> value) { *p = value; }

// Kernels use these to get past a stale cache, which on AMD takes a relaxed atomic access.
template <class T> HIPSHIFT_DEVICE T ldcv(const T* p) {
  detail::words_of<T> value;
  auto from = reinterpret_cast<const typename detail::words_of<T>::word*>(p);
  for (auto& word : value.words) word = __atomic_load_n(from++, __ATOMIC_RELAXED);
  return detail::bit_cast<T>(value);
}
template <class T> HIPSHIFT_DEVICE void stwt(T* p, detail::converted<T> value) {
  const auto split = detail::bit_cast<detail::words_of<T>>(value);
  auto to = reinterpret_cast<typename detail::words_of<T>::word*>(p);
  for (auto word : split.words) __atomic_store_n(to++, word, __ATOMIC_RELAXED);
}
template <class T> HIPSHIFT_DEVICE T ldcg(const T* p) { return hipshift::ldcv(p); }
template <class T> HIPSHIFT_DEVICE void stcg(T* p, detail::converted<T> value) { hipshift::stwt(p, value); }
#else
// @forwards
#endif
}  // namespace hipshift
#endif
