#pragma once

#include <weir/box.hpp>

#include "primitives/protocols/bit_words.hpp"

namespace weir::boxes {

/// Sends 0 as a change of level and 1 as none, so that the receiver's polarity does not matter.
///
///   y = cumsum(x == 0) % 2
///
/// Example: {box: nrzi_encode}
struct nrzi_encode : Box {
  Input<int> in;
  Output<int> out{{.in_place = true}};
  WEIR_MEMBERS(in, out);
  unsigned long long sent = 0;

  void Apply() {
    kernels::ShiftRegister levels{.taps = 1, .bits = sent};
    kernels::change_words(in, out, granularity,
                          [&](std::uint32_t word, int count) { return levels.feed(~word, count); });
    sent = levels.bits;
  }
};
WEIR_BOX(nrzi_encode);

/// Undoes `nrzi_encode`, in each channel.
///
///   y[n] = x[n] == x[n-1]
///
/// Example: {box: nrzi_decode}
struct nrzi_decode : Box {
  Input<int> in{{.shape = same_shape}};
  Output<int> out;
  Work<int> last;  ///< With `history` instead, the input would pass through a queue, which costs more than the box.
  WEIR_MEMBERS(in, out, last);

  void Configure(Setup& setup) { setup.reserve(last, setup[in].token.shape.elements()); }
  void Apply() const {
    const auto decode = [](int* __restrict y, const int* x, const int* before, int count) {
      for (int i = 0; i < count; ++i) y[i] = static_cast<int>(min<unsigned>(x[i], 1) ^ min<unsigned>(before[i], 1) ^ 1);
    };
    decode(out, in, last.data(), in.width());
    // Most of the stores then start where cache lines do.
    const int lead = min(round_up(in.width(), 16), elements(in));
    decode(out.token(1), in.token(1), in, lead - in.width());
    decode(out.data() + lead, in.data() + lead, in.data() + lead - in.width(), elements(in) - lead);
    __builtin_memcpy(last.data(), in.token(granularity - 1), in.width() * sizeof(int));
  }
};
WEIR_BOX(nrzi_decode);

}  // namespace weir::boxes
