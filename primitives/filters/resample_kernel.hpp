// Band-limited interpolation at any ratio. Where the rate falls a long way, a short filter first thins the input.
#pragma once

#include "primitives/filters/bank_kernel.hpp"

namespace weir::kernels {

/// Output m lies at input time m * down / up.
struct ResamplePlan {
  int up = 1;
  int down = 1;
  int width = 1;           ///< Real numbers in a token.
  Bank thin;               ///< The first stage, if its `down` is above 1. Its row follows the others in the taps.
  Bank bank;               ///< The last or only stage. Rows are centred: `length / 2` taps lie after the output.
  bool convolves = false;  ///< The taps are one impulse response for `convolve`, and calls are whole periods.
  int room = 0;            ///< Thinned tokens that the cache holds.

  /// The outputs that lie before this input.
  int64 outputs_before(int64 input) const { return input / down * up + divide_up<int64>(input % down * up, down); }
  /// The inputs that an output needs on either side of it.
  int64 reach() const { return int64{bank.length / 2} * thin.down + thin.length / 2; }
};

/// The numbers of the thinned tokens in the cache.
struct Thinned {
  int64 first = 0;
  int64 end = 0;
};

template <class Real> struct Resampler {
  const ResamplePlan& plan;
  const BankTap<Real>* taps;
  Real* cache;
  Thinned& held;

  /// Gives the outputs that lie among `count` inputs from number `first` on, and returns how many they are.
  int run(int64 first, const Real* in, int count, Real* out) const;
};

}  // namespace weir::kernels
