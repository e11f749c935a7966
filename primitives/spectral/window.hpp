#pragma once

#include <weir/box.hpp>

#include "primitives/spectral/frame_kernels.hpp"
#include "primitives/spectral/frames.hpp"

namespace weir::boxes {

/// Multiplies each frame by a window, along the last axis. `int16` and `complex16` are Q15.
///
///   y = x * get_window(kind, n), or get_window((kind, parameter), n)
///
/// The kinds are hann, hamming, blackman, blackmanharris, nuttall, flattop, boxcar, bartlett, triang, barthann, bohman,
/// cosine, lanczos and parzen; and, with a parameter, kaiser, gaussian, chebwin, taylor, tukey, exponential and
/// general_hamming.
///
/// Example: {box: window, kind: kaiser, parameter: 8.6}
template <class T> struct window : Box {
  using Weight = std::conditional_t<alignof(T) == alignof(int16), int, float>;
  Input<T> in{{.shape = same_shape}};
  Output<T> out{{.in_place = true}};
  Param<Text> kind{"hann"};      ///< SciPy's name for the window.
  Param<double> parameter{0.0};  ///< Kaiser's beta, a sidelobe depth in decibels, and so on, as in SciPy.
  Param<bool> symmetric{false};  ///< The form for filter design, in place of the periodic one for spectra.
  Constants<Weight> weights;     ///< A short window is repeated, to fill vectors.
  WEIR_MEMBERS(in, out, kind, parameter, symmetric, weights);

  void Configure(Setup& setup);
  void Apply() const {
    const int rest = elements(in) % weights.size(), whole = elements(in) - rest;
    kernels::weigh(in.data(), weights.data(), weights.size(), whole / weights.size(), out.data());
    if (rest > 0) kernels::weigh(&in[whole], weights.data(), rest, 1, &out[whole]);
  }
};
WEIR_BOX(window, float, complex, int16, complex16);

}  // namespace weir::boxes
