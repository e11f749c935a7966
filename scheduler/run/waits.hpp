// Who waits for whom across a whole graph, and what follows from it: queues to grow, nodes to finish, or a deadlock.
// Parts may report at different times, since a wait across a bridge counts only when both ends' counts agree.
#pragma once

#include "scheduler/run/tables.hpp"

namespace weir::run {

/// One end of something that carries tokens between parts.
struct BridgeEnd : Box {
  /// What this end has put in or taken out, in the units of `Vertex::bridge_capacity`.
  WEIR_WITH(host, std::uint32_t, count, 0);
  WEIR_WITH(host, bool, drained, false);  ///< A receiving end has had all that its sender will ever give.
};

/// A node, numbered across all parts.
struct Vertex {
  enum class Role : byte { box, sink, finite_discard, endless_discard };
  Range feeds;                                         ///< In `Topology::edges`.
  Range readers;                                       ///< There too, straight after the feeds.
  WEIR_WITH(host, int, peer, none);                    ///< The other end of its bridge.
  WEIR_WITH(host, std::uint32_t, bridge_capacity, 0);  ///< Above 0 at the sending end.
  Role role = Role::box;
};

struct Topology {
  Span<const Vertex> vertices;
  const Id* edges = nullptr;
};

struct Wait {
  enum class Kind : byte { running, outside, peer, tokens, room, any_input, finished };
  enum class Order : byte { no_order, finish, grow };

  Kind kind = Kind::running;
  Order order = Order::no_order;
  bool closing = false;
  bool holds_tokens = false;
  bool drained = false;
  bool deadlocked = false;  ///< Set by `oversee`.
  byte mark = 0;            ///< Scratch for `oversee`,
  int next = none;          ///< like this
  int earlier_root = none;  ///< and this.
  int on = none;            ///< The vertex that it waits for.
  int port = 0;             ///< Its part's input, or for `room` the input that holds the queue up.
  std::uint32_t count = 0;  ///< Of a bridge's end.
  Index held = 0;           ///< Tokens; for `room`, the queue's bytes.
  Index needed = 0;
};

/// Gives orders to nodes. A deadlock's nodes are marked and ordered to finish; returns whether there is one.
bool oversee(const Topology& topology, Wait* waits);

}  // namespace weir::run
