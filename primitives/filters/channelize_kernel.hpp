// The filter half of a polyphase channeliser.
#pragma once

#include <weir/numbers.hpp>

namespace weir::kernels {

inline constexpr int folded_together = 8;

struct Folding {
  const complex* weights;  ///< The taps, oldest input first, each in both parts.
  int length;              ///< A multiple of `channels`.
  int channels;
  int down;
  complex* scratch;  ///< Room for `folded_together` outputs.
};

/// Weighs the `length` inputs up to each firing's first, and adds them up by their place in the stream modulo
/// `channels`.
void fold(const Folding& folding, int64 position, const complex* in, complex* out, int firings);

}  // namespace weir::kernels
