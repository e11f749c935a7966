#include "scheduler/plan/fusion.hpp"

#include <algorithm>

namespace weir::plan {
namespace {

/// A longer loop body is slow to compile, and has more parameters than there are registers.
constexpr int most_in_chain = 32;
constexpr int most_in_cycle = 256;
/// With this many elements of delay, a cycle is quicker in vectors.
constexpr int shortest_vector_delay = 16;

/// The items in each of the box's tokens, or 0 if it cannot fuse.
int fusing_width(const Graph& graph, const Actor& actor) {
  if (!(actor.per_token || actor.conduct.only_copies) || actor.inputs.empty()) return 0;
  const GraphNode& node = graph.nodes[actor.origin];
  if (const TokenType& token = node.outputs.front().stream.token; actor.conduct.only_copies)
    return token.record == nullptr && token.list_bound == 0 ? static_cast<int>(token.bytes() / token.element_bytes())
                                                            : 0;
  // A box that a program declares in its own source cannot be included elsewhere.
  if (!std::string_view(node.kind->file).ends_with(".hpp") && !graph.headers.contains(node.kind)) return 0;
  const int width = node.outputs.front().width;
  const auto is_plain = [width](const GraphPort& port) {
    const PortOptions& options = port.options;
    return port.width == width && options.rate == 1 && options.history == 0 && options.lookahead == 0;
  };
  return std::ranges::all_of(node.inputs, is_plain) && is_plain(node.outputs.front()) ? width : 0;
}

void add_fusion(PartPlan& part, const Fusion& fusion) {
  part.fusions.push_back(fusion);
  for (const int node : fusion.nodes) {
    part.nodes[node].fused = true;
    for (const int i : part.nodes[node].inputs)
      part.inputs[i].in_register =
          fusion.nodes.contains(part.inlet(i).from.node) && part.network.initial_tokens(part.inlet(i)) == 0;
  }
}

bool has_short_feedback(const PartPlan& part, run::Range nodes, int width) {
  for (const int node : nodes)
    for (const int i : part.nodes[node].inputs)
      if (part.inputs[i].feed == run::Feed::later &&
          part.network.initial_tokens(part.inlet(i)) * width < shortest_vector_delay)
        return true;
  return false;
}

void fuse_loop(const Graph& graph, PartPlan& part, run::Range loop) {
  const auto width_of = [&](int node) { return fusing_width(graph, part.network.actors[node]); };
  const auto alike = [&](int first, int node) {
    return width_of(node) == width_of(first) && part.nodes[node].repeats == part.nodes[first].repeats;
  };
  int last = loop.first;
  while (last < loop.last && alike(loop.first, last)) ++last;
  const int width = width_of(loop.first);
  if (last == loop.last && width > 0 && loop.size() <= most_in_cycle && has_short_feedback(part, loop, width))
    return add_fusion(part, {loop, width, true});

  for (int first = loop.first; first < loop.last; first = last) {
    // A vector loop cannot read what it has itself delayed.
    const auto is_delayed_within = [&](const Inlet& inlet) {
      return inlet.from.node >= first && inlet.from.node < last && part.network.initial_tokens(inlet) > 0;
    };
    last = first + 1;
    while (last < std::min(loop.last, first + most_in_chain) && alike(first, last) &&
           std::ranges::none_of(part.network.actors[last].inputs, is_delayed_within))
      ++last;
    if (width_of(first) > 0 && last - first > 1) add_fusion(part, {{first, last}, width_of(first), false});
  }
}

}  // namespace

void find_fusions(const Graph& graph, PartPlan& part) {
  for (const run::LoopSpec& loop : part.loops) fuse_loop(graph, part, loop.nodes);
}

const Fusion* PartPlan::fusion_of(int node) const {
  if (!nodes[node].fused) return nullptr;
  return &*std::ranges::upper_bound(fusions, node, {}, [](const Fusion& fusion) { return fusion.nodes.last; });
}

}  // namespace weir::plan
