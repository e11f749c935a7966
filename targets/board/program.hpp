// What the generated code of one part gives to the loop that runs it.
#pragma once

#include "scheduler/run/channel.hpp"
#include "targets/board/changes.hpp"

namespace weir::board {

/// A channel to another part, or to the firmware around the graph.
struct ChannelEnd {
  run::Channel* channel;
  bool sends;  ///< The part fills it, and the other side empties it.
};

/// Of one pass of a generated firing loop.
struct Outcome {
  bool moved = false;
  bool needs_scheduler = false;
};
using FiringLoop = Outcome (*)(run::Part&);

/// To run one: `configure()`, `Part::rewind(false)`, `Part::start` for each stage, then `Part::step`.
struct Program {
  run::Tables tables;
  /// Gives the boxes their parameters and arrays.
  void (*configure)();
  /// In the order of the part's nodes. `codegen::channels_of` gives their places in the plan.
  Span<const ChannelEnd> channels;
  /// Of the generated code and the users' headers, so it does not depend on what the host does with its own boxes.
  WEIR_WITH(host, std::uint64_t, fingerprint, 0);
  WEIR_WITH(oversight, run::Wait*, waits, nullptr);  ///< One for each node. A step overwrites them.

  WEIR_WITH(host, run::Steering*, steering,
            nullptr);  ///< For `Part::steering`; null unless parameters change at fixed positions.

  // Only where the part is the whole graph.
  WEIR_WITH(oversight, run::Topology, topology, run::Topology{});
  const char* names;  ///< Each node's and then each input's, with a zero after each.
  bool has_dynamic_rates;
  WEIR_WITH(straight, FiringLoop, go_straight, nullptr);  ///< Null if the scheduler takes every step.
};

/// The part that this image runs. A library has its own, in a namespace named for its graph.
extern const Program program;

}  // namespace weir::board
