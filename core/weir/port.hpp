// The ports through which a box reads and writes tokens.
#pragma once

#include "weir/needs.hpp"
#include "weir/token.hpp"

namespace weir {

/// Who decides how many tokens a call moves.
enum class Flow : byte {
  fixed,    ///< The rate.
  dynamic,  ///< The box, up to the rate.
  nondet,   ///< The box, up to what has arrived.
};

/// The shapes that a port of plain numbers takes. An output has its box's first such input's shape until
/// `Configure` says otherwise.
enum class Shaping : byte {
  as_declared,  ///< The port's C++ type is the whole token.
  same_shape,   ///< Any, but the same on all of the box's `same_shape` inputs.
  any_shape,    ///< Any; `Configure` checks it.
};

/// What becomes of tokens too few for a firing when an input ends. A padded firing's static outputs are cut to the
/// share of its `rate` tokens that were real, rounded up.
enum class Pad : byte {
  never,        ///< They are left over.
  once,         ///< One last firing on zeros, if any token has not been seen.
  until_empty,  ///< Firings on zeros until every token has been consumed.
};

/// Designators must follow this order: `Input<float> in{{.rate = 2, .history = 7}}`.
struct PortOptions {
  int rate WEIR_COUNT_BITS = 1;     ///< Tokens a firing.
  int history WEIR_COUNT_BITS = 0;  ///< Tokens readable before index 0; zeros at first.
  int lookahead WEIR_COUNT_BITS =
      0;  ///< Tokens readable past those consumed. Negative: the last tokens are skipped unseen.
  int initial WEIR_COUNT_BITS = 0;  ///< Tokens on an output before the first firing; zeros unless `Reset` writes them.
  bool in_place = false;            ///< This output may be the same memory as the first input.
  Shaping shape = Shaping::as_declared;
  Pad pad = Pad::never;
};

/// What the scheduler and a port tell each other about one call.
struct PortCall {
  bool ended = false;
  Count width = 1;  ///< Items of the port's C++ type in one token.
  Count held = 0;   ///< Tokens readable, or room for them. Not kept for static ports in a looped schedule.
  Count moved = 0;
  Count amount = 0;
  int cursor WEIR_COUNT_BITS = 0;
  void* data = nullptr;
};

struct Port : PortOptions {
#ifndef WEIR_BOARD
  /// Lets the loader find a port that WEIR_MEMBERS left out.
  static constexpr std::uint32_t marker = 0x9E1B0C57;
  std::uint32_t mark = marker;
#endif
  mutable PortCall call;

  constexpr Port() = default;
  constexpr Port(const PortOptions& options) : PortOptions(options) {}

  /// Elements in one token; for an `any` port, bytes.
  int width() const { return call.width; }
};

/// A port as an array and as a pointer. `Item` is const for an input.
template <class Item> struct PortOf : Port {
  using Port::Port;

  Item* data() const { return static_cast<Item*>(call.data); }
  /// The first element of token `index`, where tokens have a shape.
  Item* token(int index) const { return data() + static_cast<std::ptrdiff_t>(index) * call.width; }
  /// The tokens of an `any` port, as the type that `Configure` found or gave them.
  template <class T> auto* as() const {
    return static_cast<std::conditional_t<std::is_const_v<Item>, const T, T>*>(call.data);
  }

  template <class Index> Item& operator[](Index index) const { return data()[index]; }
  operator Item*() const { return data() + call.cursor; }
  Item* operator->() const { return *this; }
  Item& operator*() const { return data()[call.cursor]; }
  Item* operator++(int) const { return data() + call.cursor++; }
  Item* operator++() const { return data() + ++call.cursor; }
  Item* operator+=(int items) const { return data() + (call.cursor += items); }
};

template <class T> using ItemOf = std::conditional_t<std::is_same_v<T, any>, byte, T>;

template <class T, Flow F = Flow::fixed> struct Input : PortOf<const ItemOf<T>> {
  using Token = T;
  static constexpr Flow flow = F;
  static constexpr bool is_input = true;

  constexpr Input() = default;
  constexpr Input(const PortOptions& options) : PortOf<const ItemOf<T>>(options) {}
};

template <class T, Flow F = Flow::fixed> struct Output : PortOf<ItemOf<T>> {
  static_assert(F != Flow::nondet, "only an input can be nondet; an output whose count varies is dynamic");
  using Token = T;
  static constexpr Flow flow = F;
  static constexpr bool is_input = false;

  constexpr Output() = default;
  constexpr Output(const PortOptions& options) : PortOf<ItemOf<T>>(options) {}
};

/// As many ports as the graph connects: the member `in` stands for `in0`, `in1`, ...
struct PortFamily {
  PortOptions options;  ///< What each member starts with.
  Span<Port> ports;
};

template <class P> struct FamilyOf : PortFamily {
  static_assert(sizeof(P) == sizeof(Port));
  using Member = P;

  constexpr FamilyOf() = default;
  constexpr FamilyOf(const PortOptions& each) : PortFamily{each, {}} {}

  int size() const { return ports.size(); }
  P* begin() const { return static_cast<P*>(ports.data()); }
  P* end() const { return begin() + size(); }
  P& operator[](int index) const { return begin()[index]; }
};

template <class T, Flow F = Flow::fixed> using Inputs = FamilyOf<Input<T, F>>;
template <class T, Flow F = Flow::fixed> using Outputs = FamilyOf<Output<T, F>>;

}  // namespace weir
