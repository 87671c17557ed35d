// Evaluates cases that were compiled for an AMD GPU, and retargeted.
#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

// On standard input, followed by the rows of arguments.
struct Request {
  unsigned which, rows, in_size, out_size;
};

int main() {
  for (Request request; std::fread(&request, sizeof request, 1, stdin) == 1;) {
    const std::string name = "case_" + std::to_string(request.which);
    const auto function = reinterpret_cast<void (*)(const char*, char*, void*)>(dlsym(RTLD_DEFAULT, name.c_str()));
    std::vector<char> in(request.rows * request.in_size), out(request.rows * request.out_size);
    if (!function || std::fread(in.data(), 1, in.size(), stdin) != in.size()) return 1;
    unsigned long long cell;
    for (unsigned row = 0; row < request.rows; ++row) function(&in[row * request.in_size], &out[row * request.out_size], &cell);
    std::fwrite(out.data(), 1, out.size(), stdout);
    std::fflush(stdout);
  }
}

// The GPU's own instructions, after AMD's manual of CDNA 2. One that is missing here fails to link.
#define MODEL(name, Result, parameters, result)           \
  Result CONCATENATE(model, __LINE__) parameters asm("model." name); \
  Result CONCATENATE(model, __LINE__) parameters { return result; }
#define CONCATENATE(a, b) PASTE(a, b)
#define PASTE(a, b) a##b

// The estimates in float take and give no denormals. That they may be off in the last bit is not modelled.
static float flushed(float x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0f, x) : x; }
MODEL("rcp.f32", float, (float x), flushed(1 / flushed(x)))
MODEL("rsq.f32", float, (float x), 1 / std::sqrt(double{flushed(x)}))
MODEL("sqrt.f32", float, (float x), std::sqrt(flushed(x)))
MODEL("exp2.f32", float, (float x), flushed(std::exp2(x)))
MODEL("log.f32", float, (float x), std::log2(flushed(x)))
MODEL("rcp.f64", double, (double x), 1 / x)
MODEL("rsq.f64", double, (double x), 1 / std::sqrt(x))
MODEL("sqrt.f64", double, (double x), std::sqrt(x))
MODEL("rcp.f16", _Float16, (_Float16 x), 1.0f / x)
MODEL("rsq.f16", _Float16, (_Float16 x), 1 / std::sqrt(static_cast<float>(x)))

template <class T> static T median(T a, T b, T c) {
  if (a != a || b != b || c != c) return std::fmin(std::fmin(a, b), c);
  return std::fmax(std::fmin(a, b), std::fmin(std::fmax(a, b), c));
}
MODEL("fmed3.f32", float, (float a, float b, float c), median(a, b, c))

template <class Element> static unsigned dot(unsigned a, unsigned b, unsigned sum) {
  for (int shift = 0; shift < 32; shift += 8) sum += static_cast<Element>(a >> shift) * static_cast<Element>(b >> shift);
  return sum;
}
MODEL("sdot4", unsigned, (unsigned a, unsigned b, unsigned sum, bool), dot<signed char>(a, b, sum))
MODEL("udot4", unsigned, (unsigned a, unsigned b, unsigned sum, bool), dot<unsigned char>(a, b, sum))

// Gives 53 bits of 2 / pi, from a place that suits the exponent of x.
static double bits_of_two_over_pi(double x, int segment) {
  static const std::string digits =
      "a2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebbc561b7246e3a424dd2e006492eea09d1921cfe1d"
      "eb1cb129a73ee88235f52ebb4484e99c7026b45f7e413991d639835339f49c845f8bbdf9283b1ff897ffde05980fef2f118b"
      "5a0a6d1f6d367ecf27cb09b74f463f669e5fea2d7527bac7ebe5f17b3d0739f78a5292ea6bfb5fb11f8d5d0856033046fc7b";
  const int exponent = std::isfinite(x) && x != 0 ? std::ilogb(x) + 1023 : 0;
  const int skipped = 53 * segment + std::max(exponent - 1077, 0);
  double bits = 0;
  for (size_t i = skipped; i < skipped + 53u; ++i) {
    bits = 2 * bits + (i / 4 < digits.size() && std::stoi(digits.substr(i / 4, 1), nullptr, 16) >> (3 - i % 4) & 1);
  }
  return std::ldexp(bits, -53 - skipped + (exponent >= 1968 ? 128 : 0));
}
MODEL("trig.preop.f64", double, (double x, int segment), bits_of_two_over_pi(x, segment))
