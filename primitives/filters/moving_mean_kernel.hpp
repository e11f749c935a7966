// The mean over a sliding window. A long window is the tail of one block of the stream plus the head of the next, and
// each of those is a running sum. Narrow tokens are first summed in groups, so that the running sums fill a vector.
#pragma once

#include <weir/numbers.hpp>

namespace weir::kernels {

/// A short window is quicker as a plain filter.
constexpr bool sums_in_blocks(int length, int64 width) { return length > (width >= 4 ? 32 : width >= 2 ? 48 : 80); }

/// Tokens in a group.
constexpr int mean_group(int64 width) { return width >= 8 ? 1 : static_cast<int>(8 / width); }

template <class Real> struct MovingMean {
  int length;
  int width;
  Real*
      tails;  ///< The sums after each place in the last whole block, over `length`; behind `next`, this block's groups.
  double* heads;  ///< For each place in a group, the sum of this block so far.
  int64& next;    ///< The position for which those are right.

  /// `in` has `length - 1` tokens of history, or `2 * length + 16` if it sums in blocks.
  void run(int64 position, const Real* in, Real* out, int count) const;
};

}  // namespace weir::kernels
