#include "primitives/spectral/frame_kernels.hpp"

#include "primitives/arithmetic/elements.hpp"
#include "primitives/math/complex_pack.hpp"
#include "primitives/math/elementary.hpp"

namespace weir::kernels {
namespace {

int16 weighed(int16 x, int weight) { return saturate16((x * weight + (1 << 14)) >> 15); }

/// Eight running sums, added up in one order, whatever vectors hold them.
template <int Lanes> HWY_INLINE float grouped_dot(const float* x, const float* weights, int count) {
  float sums[Band::group] = {};
  if constexpr (Lanes == 1) {
    for (int i = 0; i < count; i += Band::group)
      for (int k = 0; k < Band::group; ++k) sums[k] = math::fma(x[i + k], weights[i + k], sums[k]);
  } else {
    const hn::FixedTag<float, Lanes> tag;
    for (int k = 0; k < Band::group; k += Lanes) {
      auto sum = hn::Zero(tag);
      for (int i = k; i < count; i += Band::group)
        sum = hn::MulAdd(hn::LoadU(tag, x + i), hn::LoadU(tag, weights + i), sum);
      hn::StoreU(sum, tag, sums + k);
    }
  }
  return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

}  // namespace

void weigh(const float* in, const float* weights, int size, int rows, float* out) {
  for (; rows > 0; --rows, in += size, out += size)
    for (int i = 0; i < size; ++i) out[i] = in[i] * weights[i];
}

void weigh(const complex* in, const float* weights, int size, int rows, complex* out) {
  for (; rows > 0; --rows, in += size, out += size)
    for_packs(size, [=]<class P>(P, int i) { P::load(in + i).times_parts(P::load_twice(weights + i)).store(out + i); });
}

void weigh(const int16* in, const int* weights, int size, int rows, int16* out) {
  for (; rows > 0; --rows, in += size, out += size)
    for (int i = 0; i < size; ++i) out[i] = weighed(in[i], weights[i]);
}

void weigh(const complex16* in, const int* weights, int size, int rows, complex16* out) {
  for (; rows > 0; --rows, in += size, out += size)
    for (int i = 0; i < size; ++i) out[i].re = weighed(in[i].re, weights[i]), out[i].im = weighed(in[i].im, weights[i]);
}

void sum_bands(const float* in, int size, Span<const Band> bands, const float* weights, int rows, float* out) {
  constexpr int lanes = pack_width == 1 ? 1 : weir::min(2 * pack_width, Band::group);
  for (; rows > 0; --rows, in += size) {
    const float* weight = weights;
    for (const Band band : bands) {
      const int grouped = band.count & -Band::group;
      float sum = grouped_dot<lanes>(in + band.first, weight, grouped);
      for (int i = grouped; i < band.count; ++i) sum = math::fma(in[band.first + i], weight[i], sum);
      *out++ = sum;
      weight += band.count;
    }
  }
}

void Fourier::all_bins(const complex* in, complex* out, int rows, bool inverse) const {
  if (inverse) inverse_fft(plan, tables, scratch, in, out, rows, 1.0F / static_cast<float>(plan.size));
  else fft(plan, tables, scratch, in, out, rows);
}

void Fourier::all_bins(const float* in, complex* out, int rows, bool inverse) const {
  const int size = plan.size, bins = size / 2 + 1;
  const float scale = 1.0F / static_cast<float>(size);
  for (; rows > 0; rows -= plan.batch, in += plan.batch * size, out += plan.batch * size) {
    const int batch = weir::min(rows, plan.batch);
    real_fft(plan, tables, scratch, in, out, batch);
    if (inverse)
      for (int k = 0; k < batch * bins; ++k) out[k] = conj(out[k]) * scale;
    for (int r = batch - 1; r >= 0; --r) {  // The last first, since each moves over those after it.
      complex* const row = out + r * size;
      if (r > 0) __builtin_memmove(row, out + r * bins, bins * sizeof(complex));
      for_packs((size - 1) / 2, [=]<class P>(P, int k) {
        P::load(row + 1 + k).conjugate().reversed().store(row + size - k - P::width);
      });
    }
  }
}

// Every target has IEEE floats with a fused multiply-add, and the FFT does the same operations at any vector width. So
// the result has the same bits everywhere, and is rounded once where a fixed-point FFT would round at every pass.
template <class Q15>
void Fourier::all_bins(const Q15* in, complex16* out, int rows, bool inverse, complex* staging) const {
  const float scale = inverse ? 1 : 1.0F / static_cast<float>(plan.size);
  for (; rows > 0; rows -= plan.batch) {
    const int batch = weir::min(rows, plan.batch), count = batch * plan.size;
    auto* const parts = reinterpret_cast<float*>(staging);
    if constexpr (std::is_same_v<Q15, int16>) {
      for (int i = 0; i < count; ++i) parts[2 * count + i] = in[i];
      all_bins(parts + 2 * count, staging, batch, false);
      if (inverse)
        for (int i = 0; i < count; ++i) staging[i] = conj(staging[i]);
    } else {
      for (int i = 0; i < 2 * count; ++i) parts[i] = reinterpret_cast<const int16*>(in)[i];
      if (inverse) inverse_fft(plan, tables, scratch, staging, staging, batch, 1);
      else fft(plan, tables, scratch, staging, staging, batch);
    }
    for (int i = 0; i < 2 * count; ++i) reinterpret_cast<int16*>(out)[i] = nearest<int16>(parts[i] * scale);
    in += count;
    out += count;
  }
}

template void Fourier::all_bins(const int16*, complex16*, int, bool, complex*) const;
template void Fourier::all_bins(const complex16*, complex16*, int, bool, complex*) const;

}  // namespace weir::kernels
