// Long filters by FFT, with no delay. The stream is cut into blocks, counted from its start. An output is the sum of
// what earlier blocks give it, by FFT, and what the start of its own block gives it. That last is the same problem
// again with smaller blocks, and at the smallest it is summed directly. So no output depends on later input.
//
// A tile is a few of the largest blocks. What is kept of it, and of the spectra before it, is only a cache, so a call
// may start anywhere.
//
// Q15 has the same bits by any method, so a large call takes it by plain overlap-save, wherever the call starts.
//
// Rates change by polyphase: each of a firing's inputs reaches each of its outputs by a filter of its own, a path.
#pragma once

#include <weir/span.hpp>

#include "primitives/filters/sample.hpp"

namespace weir::kernels {

/// Q15 goes by doubles, whose error is far too small to change a rounded sum.
template <class T> using LongReal = std::conditional_t<std::is_same_v<PartOf<T>, float>, float, double>;

/// Lanes in the widest vector of any target. A block is at least two of those.
template <class T> inline constexpr int most_lanes = 64 / sizeof(LongReal<T>);

/// A complex stream has two halves of a spectrum: its own, and that with its parts swapped. To Q15's real taps it is
/// just two channels.
template <class T> inline constexpr int halves_of = Q15<T> ? 1 : parts_in<T>;

/// Names that end in `_at` are places in the filter's `tiles`.
struct FirLevel {
  int block = 0;       ///< Firings.
  int pieces = 0;      ///< Earlier blocks that a block can need.
  int slots = 0;       ///< Blocks whose spectra are kept.
  int taps_at = 0;     ///< For each output, half, cell, piece and input.
  int spectra_at = 0;  ///< For each channel, half, cell, slot and input.

  /// Cells from one of a spectrum to its next. It is odd, so that they do not compete for a place in the cache.
  int64 cell_stride(int inputs) const { return int64{slots} * inputs | 1; }
};

struct LongFirPlan {
  static constexpr int most_levels = 3;
  int levels = 0;
  FirLevel level[most_levels];  ///< Largest first.
  int tile = 0;                 ///< Firings.
  int head_at = 0;              ///< The first taps of each path: real parts, imaginary parts, and those negated.
  int inputs_at = 0;
  int outputs_at = 0;
  int scratch_at = 0;
  int roots = 0;  ///< Cosines, which as many sines follow.

  /// Overlap-save has one level. Its tile is one block, whose first half is the real parts and the second the
  /// imaginary.
  int overlap = 0;
  int least_call = 0;  ///< The firings from which this form is the quickest.
  int hop() const { return tile - overlap; }

  /// Rows, and the halves of an overlap-save tile, are this much apart, or they would compete for places in the cache.
  static constexpr int gap = 16;
  int pitch() const { return tile + 3 * gap; }
};

/// What the tile holds.
struct TileState {
  int64 next = -1;  ///< The firing that follows those in it.
};

}  // namespace weir::kernels
