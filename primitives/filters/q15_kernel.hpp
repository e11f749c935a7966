// The inner products of Q15 filters. They are exact, so every target's version gives the same bits.
#pragma once

#include <weir/numbers.hpp>

namespace weir::kernels {

/// y[n * y_step] = saturate16((sum(taps[k] * x[n * x_step + k * x_stride], k < length) + (1 << shift >> 1)) >> shift)
///
/// The sum never wraps. Pointers are aligned only to their elements.
struct Q15Products {
  const int16* taps;
  int length;  ///< Even.
  int shift;   ///< 0 to 15.
  /// The products of taps 0 to run - 1, of run to 2 * run - 1, and so on, each add up within 32 bits. Even, or 1.
  int run;
  int x_stride;
  int x_step;
  int y_step;
  int channels;  ///< The same is done from x + 1 to y + 1, and so on, this many times in all.
};

/// Gives y for n < count, and reads only the x that the formula names.
void q15_products(const Q15Products& products, const int16* x, int16* y, int count);

}  // namespace weir::kernels
