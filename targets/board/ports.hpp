// A graph's inputs, outputs and live parameters, as firmware sees them. Each port may be used from one interrupt or
// thread while another calls `step`; none blocks, locks or masks an interrupt.
#pragma once

#include "scheduler/run/channel.hpp"

namespace weir::board {

template <class Token> class Inlet {
 public:
  constexpr Inlet(run::Channel& channel) : channel_(channel) {}

  /// Takes as many of the tokens as fit, and returns how many. The rest count as overruns.
  int push(const Token* tokens, int count) {
    const int taken = channel_.closed() ? 0 : channel_.push(tokens, count);
    if (taken < count) overruns_ = overruns_ + (count - taken);
    return taken;
  }
  bool push(const Token& token) { return push(&token, 1) == 1; }
  /// The tokens that would fit now.
  int room() const { return channel_.closed() ? 0 : channel_.room(); }
  /// Ends the stream. No token fits from then on.
  void close() { channel_.close(); }

  /// The tokens that were dropped for want of room.
  int64 overruns() const {
    int64 count = overruns_;
    while (count != overruns_) count = overruns_;  // An interrupt may come between its two halves.
    return count;
  }

 private:
  run::Channel& channel_;
  volatile int64 overruns_ = 0;
};

/// An output that is not pulled holds the graph back, until its inputs overrun.
template <class Token> class Outlet {
 public:
  constexpr Outlet(run::Channel& channel) : channel_(channel) {}

  /// Gives up to `count` tokens, and returns how many.
  int pull(Token* tokens, int count) { return channel_.pull(tokens, count); }
  bool pull(Token& token) { return pull(&token, 1) == 1; }
  /// The tokens that are ready.
  int held() const { return channel_.held(); }
  /// The stream has ended, and been emptied.
  bool ended() const { return channel_.ended(); }

 private:
  run::Channel& channel_;
};

inline void update(const run::NodeSpec& node) {
  if (node.code->update != nullptr) node.code->update(node.box);
}

/// A live parameter. Set it between steps, never from an interrupt; it holds from the box's next firing.
template <class Value> class Knob {
 public:
  template <class T>
  constexpr Knob(const run::NodeSpec& node, Param<T, weir::Change::live>& parameter)
      : node_(node), value_(&parameter.value) {
    static_assert(sizeof(T) == sizeof(Value));
  }

  void set(Value value) const {
    __builtin_memcpy(value_, &value, sizeof value);
    update(node_);
  }

 private:
  const run::NodeSpec& node_;
  void* value_;
};

/// A live table, such as a filter's taps.
template <class Entry> class TableKnob {
 public:
  constexpr TableKnob(const run::NodeSpec& node, Array& table) : node_(node), table_(table) {}

  int size() const { return table_.count; }
  /// The box reads `size()` entries from here from now on, so they must outlive the call.
  void set(const Entry* entries) const {
    table_.items = const_cast<Entry*>(entries);
    update(node_);
  }

 private:
  const run::NodeSpec& node_;
  Array& table_;
};

}  // namespace weir::board
