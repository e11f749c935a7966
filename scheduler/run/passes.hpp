// What a loop's generated code is written in.
#pragma once

#include "scheduler/run/tables.hpp"

namespace weir::run {

struct Progress {
  int passes;
  const NodeSpec* interrupted;  ///< The node that signalled in the pass after those, if one did.
};

/// One turn of a loop, with every port pointing at its first pass's tokens. Nodes count from the loop's first.
struct Passes {
  const NodeSpec* nodes;
  Span<const Stride> strides;
  int count;
  const NodeSpec** calling;

  template <class B> B& box(int node) const { return *static_cast<B*>(nodes[node].box); }
  /// Names the node to blame if what follows throws.
  void enter(int node) const { *calling = nodes + node; }
  /// Calls a box that is not fused. False if it signalled, which ends the turn.
  bool call(int node) const {
    Box& box = *nodes[node].box;
    enter(node);
    nodes[node].code->apply(&box);
    if (box.weir_call.signals != 0) [[unlikely]]
      return false;
    box.weir_call.position += box.granularity;
    return true;
  }
  /// Moves the ports on to the next pass's tokens.
  void advance() const {
    for (const Stride& stride : strides)
      stride.port->call.data = static_cast<byte*>(stride.port->call.data) + stride.bytes;
  }
  Progress interrupted_in(int pass) const { return {pass, *calling}; }
  Progress completed() const { return {count, nullptr}; }
};

/// A token as another C++ type for it, such as std::complex<float> for weir::complex.
template <class Item, class Token> Item seen_as(const Token& token) {
  if constexpr (std::is_same_v<Item, Token>) return token;
  else return __builtin_bit_cast(Item, token);
}

template <class Item, class Token> Item seen_by(const PortOf<const Item>&, const Token& token) {
  return seen_as<Item>(token);
}

/// The output of an `Each` box for one token on each input.
template <class B, class First, class... Rest> auto each(B& box, const First& first, const Rest&... rest) {
  return detail::with_ports<false>(box, [&](const auto& out) {
    using Out = std::remove_pointer_t<decltype(out.data())>;
    return detail::with_ports<true>(box, [&]<class In, class... Others>(const In& in, const Others&... others) -> Out {
      if constexpr (Family<In>) {
        Out so_far = seen_by(in[0], first);
        ((so_far = box.Each(so_far, seen_by(in[0], rest))), ...);
        return so_far;
      } else {
        return box.Each(seen_by(in, first), seen_by(others, rest)...);
      }
    });
  });
}

}  // namespace weir::run
