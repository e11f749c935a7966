#include "targets/build/tailoring.hpp"

#include <algorithm>
#include <bit>

namespace weir::build {
namespace {

using run::Ability;

/// A bit for each `run::Ability` that the part uses.
int abilities_used(const Graph& graph, const plan::PartPlan& part) {
  int used = 0;
  const auto note = [&](Ability ability, bool needed) { used |= needed ? static_cast<int>(ability) : 0; };
  for (const int node : part.network.all()) {
    const plan::Actor& actor = part.network.actors[node];
    const run::NodeSpec& spec = part.nodes[node];
    const bool is_users = graph.headers.contains(graph.nodes[actor.origin].kind);
    note(Ability::loops, spec.loop != run::none);
    note(Ability::host, spec.steered);
    note(Ability::suspicion, is_users);
    note(Ability::waiting, spec.watched || is_users);
    note(Ability::limits, spec.last_firing != endless);
    note(Ability::oversight, spec.watched || is_users || actor.cycle != run::none || actor.discards_endless);
    note(Ability::flushing, !actor.is_port() && graph.nodes[actor.origin].box.type().code->flush != nullptr);
    for (const plan::Inlet& inlet : actor.inputs) {
      note(Ability::padding, inlet.options.pad != Pad::never);
      note(Ability::amounts, inlet.flow == Flow::nondet);
      note(Ability::windows,
           inlet.options.history != 0 || inlet.options.lookahead != 0 || part.network.initial_tokens(inlet) != 0);
    }
  }
  return used;
}

/// Whether every count fits 15 bits, and every number of a node, a port or an edge 8.
bool fits_small(const plan::Plan& plan, const plan::PartPlan& part) {
  if (std::max({part.nodes.size(), part.queues.size(), plan.edges.size()}) > UINT8_MAX) return false;
  int64 largest = 0;
  for (int q = 0; q < std::ssize(part.queues); ++q) largest = std::max(largest, part.queue_bytes(q));
  for (const plan::ChannelPlan& channel : plan.channels) largest = std::max<int64>(largest, channel.capacity);
  for (const plan::Actor& actor : part.network.actors) {
    largest = std::max<int64>(largest, actor.granularity);
    for (const plan::Inlet& inlet : actor.inputs)
      largest = std::max<int64>({largest, inlet.options.rate, inlet.forgiven});
  }
  return largest <= INT16_MAX;
}

/// A bit for each size of number that is a token, or a token's element.
int sizes_used(const Graph& graph) {
  int used = 0;
  for (const GraphNode& node : graph.nodes)
    for (const GraphPort& port : node.outputs)
      for (const int64 bytes : {int64{port.stream.token.element_bytes()}, port.stream.token.bytes()})
        if (bytes <= 8 && std::has_single_bit(static_cast<unsigned>(bytes))) used |= static_cast<int>(bytes);
  return used;
}

}  // namespace

int needs_of(const Graph& graph, const plan::Plan& plan, const plan::PartPlan& part, bool has_firing_loop) {
  // The narrow members of a port are bit-fields, to which a user's code could bind no reference.
  const bool is_narrow = graph.headers.empty() && fits_small(plan, part);
  return sizes_used(graph) | (has_firing_loop ? static_cast<int>(Ability::straight) : 0) |
         (is_narrow ? 0 : WEIR_WIDE_COUNTS) | abilities_used(graph, part);
}

}  // namespace weir::build
