#pragma once

#include <weir/box.hpp>

#include "primitives/filters/resample_kernel.hpp"
#include "primitives/filters/sample.hpp"

namespace weir::boxes {

/// Changes the sample rate by any ratio, with no delay. Each element of a vector token is a channel of its own. By
/// default the gain is within 1e-4 of 1 up to 80% of the lower Nyquist frequency, and aliases are below -90 dB.
///
///   y[m] = x(m * rate / to),  m < ceil(N * to / rate)
///
/// Its rates are fixed for a simple ratio, such as 160/147; for any other its output is dynamic.
///
/// Example: {box: resample, to: 44100}
template <class T> struct resample : Box {
  using Part = kernels::PartOf<T>;
  Input<T> in{{.shape = same_shape, .pad = Pad::until_empty}};
  Output<T, dynamic> out;
  Param<double> to;               ///< The new sample rate.
  Param<double> passband{0};      ///< The highest frequency kept; by default 80% of the lower Nyquist frequency.
  Param<double> stopband{0};      ///< The lowest frequency removed; by default the lower Nyquist frequency.
  Param<double> attenuation{98};  ///< The depth of the stopband, and of the passband's ripple, in decibels.
  kernels::ResamplePlan plan;
  bool varies = false;
  Constants<kernels::BankTap<Part>> taps;
  Work<Part> cache;
  mutable kernels::Thinned held;
  WEIR_MEMBERS(in, out, to, passband, stopband, attenuation, plan, varies, taps, cache);

  void Configure(Setup& setup);
  void Reset() { held = {}; }
  void Apply() const {
    const kernels::Resampler<Part> resampler{plan, taps.data(), cache.data(), held};
    const int made =
        resampler.run(position() * in.rate, kernels::parts(in.data()), size(in), kernels::parts(out.data()));
    if (varies) produce(out, made);
  }
};
WEIR_BOX(resample, float, complex, double, int16, complex16);

}  // namespace weir::boxes
