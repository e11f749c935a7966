#include "primitives/math/logarithms.hpp"

#ifdef WEIR_ARRAY_LOGARITHMS
#include <immintrin.h>

#include "primitives/math/elementary.hpp"

namespace weir::kernels {
namespace {

struct Floats {
  static constexpr int width = 16;
  static constexpr __mmask16 all = 0xFFFF;
  __m512 lanes;

  Floats(__m512 values) : lanes(values) {}
  Floats(float value) : lanes(_mm512_set1_ps(value)) {}

  friend Floats operator*(Floats a, Floats b) { return a.lanes * b.lanes; }
  friend Floats fma(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a.lanes, b.lanes, c.lanes); }
};

using Logarithms = math::detail::Logarithm<Floats>;

/// The exponent carries the result for zero and infinity.
Logarithms take_apart(__m512 x) {
  const __mmask16 defined = _mm512_cmp_ps_mask(x, _mm512_setzero_ps(), _CMP_NLT_UQ);
  const __m512 mantissa =
      _mm512_mask_getmant_ps(_mm512_set1_ps(math::not_a_number), defined, x, _MM_MANT_NORM_p75_1p5, _MM_MANT_SIGN_zero);
  const auto exponent = [](__m512 y) { return _mm512_mask_getexp_ps(y, Floats::all, y); };
  return {exponent(x) - exponent(mantissa), math::detail::small_log1p<Floats>(mantissa - 1)};
}

template <auto InBase> [[gnu::flatten]] void logarithms(float* out, const float* in, int count) {
  const auto step = [&](__mmask16 lanes) {
    _mm512_mask_storeu_ps(out, lanes, (take_apart(_mm512_maskz_loadu_ps(lanes, in)).*InBase)().lanes);
  };
  for (; count >= Floats::width; count -= Floats::width, in += Floats::width, out += Floats::width) step(Floats::all);
  if (count > 0) step((1 << count) - 1);
}

}  // namespace

void log(float* out, const float* in, int count) { logarithms<&Logarithms::natural>(out, in, count); }
void log2(float* out, const float* in, int count) { logarithms<&Logarithms::binary>(out, in, count); }
void log10(float* out, const float* in, int count) { logarithms<&Logarithms::decimal>(out, in, count); }

}  // namespace weir::kernels
#endif
