// Small kernels around the FFT. Each takes `rows` arrays that lie end to end.
#pragma once

#include "primitives/spectral/fft_kernel.hpp"

namespace weir::kernels {

/// out[r][i] = in[r][i] * weights[i]. `out` may be `in`.
void weigh(const float* in, const float* weights, int size, int rows, float* out);
void weigh(const complex* in, const float* weights, int size, int rows, complex* out);
/// In Q15, rounded and saturated. A weight of 32768 is 1.
void weigh(const int16* in, const int* weights, int size, int rows, int16* out);
void weigh(const complex16* in, const int* weights, int size, int rows, complex16* out);

/// The stretch of a matrix's row that is not zero.
struct Band {
  static constexpr int group = 8;  ///< A count that is a multiple of this is fastest.
  int first = 0;
  int count = 0;
};

/// out[r][b] = sum(in[r][first + i] * weights[i]) over band b. The bands' weights lie end to end.
void sum_bands(const float* in, int size, Span<const Band> bands, const float* weights, int rows, float* out);

/// A plan with its arrays.
struct Fourier {
  const FftPlan& plan;
  const complex* tables;
  complex* scratch;

  /// NumPy's `fft` or `ifft`. Real input needs a real plan.
  void all_bins(const complex* in, complex* out, int rows, bool inverse) const;
  void all_bins(const float* in, complex* out, int rows, bool inverse) const;
  /// The forward transform is divided by its size, and the inverse is not. `staging` holds a batch of the plan,
  /// and half as much again for real input.
  template <class Q15> void all_bins(const Q15* in, complex16* out, int rows, bool inverse, complex* staging) const;
};

}  // namespace weir::kernels
