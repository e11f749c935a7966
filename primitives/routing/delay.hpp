#pragma once

#include <weir/box.hpp>

#include "primitives/routing/copy.hpp"

namespace weir::boxes {

/// Gives some zeros, or a list, and then the whole input. Every cycle of fixed rates needs one.
///
///   y = concatenate([initial, x])
///
/// Example: {box: delay, tokens: 1}
struct delay : Box {
  Input<any> in;
  Output<any> out{{.in_place = true}};
  Param<int> tokens{0};          ///< How many zeros come first.
  Table<any> initial{optional};  ///< The tokens that come first, in place of zeros.
  WEIR_MEMBERS(in, out, tokens, initial);

  void Configure(Setup& setup) {
    const int64 token_bytes = setup[in].token.bytes();
    setup.require(setup.given(tokens) != setup.given(initial), tokens, "or else initial is needed, and not both");
    setup.require(tokens >= 0, tokens, "cannot be negative");
    setup.require(initial.size() % token_bytes == 0, initial, "must hold whole tokens");
    out.initial = tokens + static_cast<int>(initial.size() / token_bytes);
    setup.conduct.only_delays = initial.empty();
    setup.conduct.only_copies = true;
  }
  void Reset() {
    if (!initial.empty()) __builtin_memcpy(out.data(), initial.data(), initial.size());
  }
  void Apply() const { pass_on(out, in, granularity); }
};
WEIR_BOX(delay);

}  // namespace weir::boxes
