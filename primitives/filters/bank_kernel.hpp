// Convolution as one inner product an output, with a row of taps picked from a bank. It suits few outputs for many
// inputs, and rates with long periods.
#pragma once

#include "primitives/filters/sample.hpp"

namespace weir::kernels {

/// A row's length is a multiple of this.
inline constexpr int bank_row_multiple = 16;

/// Taps for int16 have this many fractional bits. Their sums are exact, and rounded once.
inline constexpr int bank_tap_bits = 30;
template <class Real> using BankTap = std::conditional_t<Q15<Real>, int, Real>;

/// Outputs lie `down / up` tokens apart. One that lies `phase / up` after token i is sum(row[k] * x[i + k]).
struct Bank {
  int length = 0;  ///< Taps in a row.
  int up = 1;
  int down = 1;
  /// If 0, there is a row for each phase. Else `steps + 1` rows span one token, and neighbours are blended.
  int steps = 0;

  int rows() const { return steps == 0 ? up : steps + 1; }
};

/// Gives `count` tokens of `width` numbers, the first of them at `phase` after `in[0]`. Float, double or int16.
/// `Tap` is their `BankTap`.
template <class Tap, class Real>
void apply_bank(const Bank& bank, const Tap* rows, int width, const Real* in, int phase, Real* out, int count);

}  // namespace weir::kernels
