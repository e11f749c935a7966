// Recursive filters on Q15 samples, with the same bits on every target. They are scaled so that no input can overflow
// them, and only their output saturates.
#pragma once

#include "primitives/filters/iir_kernel.hpp"

namespace weir::kernels {

/// An input gains this many fractional bits, which brings it up to ±2^30.
inline constexpr int q15_input_shift = 15;

/// A section with states s and t. Unlike a direct form, it stays accurate when narrow, with every product rounded to 32
/// bits. Coefficients have 31 fractional bits; samples and states stay within ±2^30.
///
///   y = s + x_to_y * x,  s' = decay * s + t_to_s * t + x_to_s * x,  t' = decay * t + s_to_t * s + x_to_t * x
template <class Number> struct StateSpace {
  Number decay, t_to_s, s_to_t, x_to_s, x_to_t, x_to_y;
  Number shift;  ///< Of y: left to the next section's x, or from the last section, right to Q15.
};
using Q15Section = StateSpace<int>;

/// Numbers of state for each section and channel.
inline constexpr int q15_section_state = 2;

void cascade(Span<const Q15Section> sections, int* state, int width, const int16* in, int16* out, int count);

/// A filter of the first order, written so that four outputs can be worked out at once. What rounding drops from one
/// sum joins the next, so it settles on its target however long that takes.
///
///   y[n] = sum(taps[k] * x[n - k]) + feedback * y[n - 4]
struct Q15Pole {
  static constexpr int stride = 4;
  int taps[stride + 1];
  int feedback;
  int shift;  ///< From y to Q15.
};

/// `in` has `stride` tokens of history, and `sums` that many tokens of state.
void one_pole(const Q15Pole& pole, int64* sums, int width, int64 position, const int16* in, int16* out, int count);

}  // namespace weir::kernels
