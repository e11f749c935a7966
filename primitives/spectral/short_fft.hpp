// Transforms of under 128 complex points, whose passes seldom fill vectors, with a frame in each lane. They do
// the general passes' arithmetic, so those may finish the frames that are left over. Each says how many frames it did:
// none for a convolution, or where there are no vectors.
#pragma once

#include "primitives/spectral/fft_kernel.hpp"

namespace weir::kernels {

int short_fft(const FftPlan& plan, const complex* tables, const complex* in, complex* out, int count);
int short_inverse_fft(const FftPlan& plan, const complex* tables, const complex* in, complex* out, int count,
                      float scale);
int short_real_fft(const FftPlan& plan, const complex* tables, const float* in, complex* out, int count);
int short_inverse_real_fft(const FftPlan& plan, const complex* tables, const complex* in, float* out, int count,
                           float scale);

}  // namespace weir::kernels
