#pragma once

#include <weir/box.hpp>

#include "primitives/routing/copy.hpp"
#include "primitives/spectral/frame_kernels.hpp"
#include "primitives/spectral/frames.hpp"

namespace weir::boxes {

/// Gives a box with `in`, `plan`, `tables` and `scratch` its transform of `size` points.
template <class Transform> void configure_transform(Setup& setup, Transform& box, int size, bool real) {
  setup.require(size <= kernels::largest_fft, box.in, "needs a transform of %d points, and the most is %d", size,
                kernels::largest_fft);
  box.plan = real ? kernels::plan_real_fft(size) : kernels::plan_fft(size);
  kernels::prepare_fft(setup, box.plan, box.tables, box.scratch);
  setup.conduct.cost = kernels::fft_cost(box.plan) * rows_of(setup, box.in);
}

/// Gives the Fourier transform of each frame, along the last axis, at any length n. Real input gives all n bins too.
///
///   y = fft(x), or ifft(x)
///
/// `int16` and `complex16` are Q15, and give `complex16` with the same bits on every target. To stay in range they give
/// fft(x) / n, or ifft(x) * n, rounded and saturated.
///
/// Example: {box: fft}
template <class T> struct fft : Box {
  static constexpr bool q15 = alignof(T) == alignof(int16);
  Input<T> in{{.shape = same_shape}};
  Output<std::conditional_t<q15, complex16, complex>> out;
  Param<bool> inverse{false};  ///< From bins back to samples.
  kernels::FftPlan plan;
  Constants<complex> tables;
  Work<complex> scratch;
  Work<complex> staging;
  WEIR_MEMBERS(in, out, inverse, plan, tables, scratch, staging);

  void Configure(Setup& setup) {
    constexpr bool real = std::is_arithmetic_v<T>;
    configure_transform(setup, *this, last_axis(setup, in), real);
    if (q15) setup.reserve(staging, divide_up((real ? 3 : 2) * plan.batch * plan.size, 2));
  }
  void Apply() const {
    const kernels::Fourier fourier{plan, tables.data(), scratch.data()};
    if constexpr (q15) fourier.all_bins(in.data(), out.data(), elements(in) / plan.size, inverse, staging.data());
    else fourier.all_bins(in.data(), out.data(), elements(in) / plan.size, inverse);
  }
};
WEIR_BOX(fft, complex, float, complex16, int16);

/// Gives the n / 2 + 1 bins from 0 Hz up of each real frame, along the last axis.
///
///   y = rfft(x)
///
/// Example: {box: rfft}
struct rfft : Box {
  Input<float> in{{.shape = same_shape}};
  Output<complex> out;
  kernels::FftPlan plan;
  Constants<complex> tables;
  Work<complex> scratch;
  WEIR_MEMBERS(in, out, plan, tables, scratch);

  void Configure(Setup& setup) {
    configure_transform(setup, *this, last_axis(setup, in), true);
    resize_last_axis(setup, out, plan.size / 2 + 1);
  }
  void Apply() const { kernels::real_fft(plan, tables.data(), scratch.data(), in, out, elements(in) / plan.size); }
};
WEIR_BOX(rfft);

/// Gives back the real frames whose bins `rfft` made.
///
///   y = irfft(x, length)
///
/// Example: {box: irfft}
struct irfft : Box {
  Input<complex> in{{.shape = same_shape}};
  Output<float> out;
  Param<int> length{0};  ///< The frames' length, where it is odd.
  kernels::FftPlan plan;
  Constants<complex> tables;
  Work<complex> scratch;
  WEIR_MEMBERS(in, out, length, plan, tables, scratch);

  void Configure(Setup& setup) {
    configure_transform(setup, *this, frame_length(setup, in, length), true);
    resize_last_axis(setup, out, plan.size);
  }
  void Apply() const {
    kernels::inverse_real_fft(plan, tables.data(), scratch.data(), in, out, elements(out) / plan.size,
                              1.0F / static_cast<float>(plan.size));
  }
};
WEIR_BOX(irfft);

/// Moves the bin of 0 Hz to the middle of the last axis, so that frequencies rise from left to right.
///
///   y = fftshift(x, axes=-1), or ifftshift(x, axes=-1)
///
/// Example: {box: fftshift}
struct fftshift : Box {
  Input<any> in;
  Output<any> out;
  Param<bool> inverse{false};  ///< Moves it back, which differs for an odd length.
  int row_bytes = 0;
  int turn_bytes = 0;
  WEIR_MEMBERS(in, out, inverse, row_bytes, turn_bytes);

  void Configure(Setup& setup) {
    const int length = last_axis(setup, in);
    setup.require(setup[in].token.list_bound == 0, in, "takes arrays, not lists");
    row_bytes = length * setup[in].token.element_bytes();
    turn_bytes = (inverse ? length - length / 2 : length / 2) * setup[in].token.element_bytes();
  }
  void Apply() const {
    const int rows = elements(in) / row_bytes, rest = row_bytes - turn_bytes;
    kernels::copy_strided(&out[turn_bytes], row_bytes, in, row_bytes, rest, rows);
    kernels::copy_strided(out, row_bytes, &in[rest], row_bytes, turn_bytes, rows);
  }
};
WEIR_BOX(fftshift);

}  // namespace weir::boxes
