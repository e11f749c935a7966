#include "scheduler/plan/lower.hpp"

#include <algorithm>
#include <numeric>

#include "scheduler/plan/fusion.hpp"
#include "scheduler/plan/loops.hpp"

namespace weir::plan {
namespace {

using Kind = Actor::Kind;

run::NodeSpec node_for(const Graph& graph, const Actor& actor) {
  const auto is_fixed = [](const auto& port) { return port.flow == Flow::fixed; };
  const bool has_static = std::ranges::any_of(actor.inputs, is_fixed) || std::ranges::any_of(actor.outputs, is_fixed);
  const bool is_box = actor.kind == Kind::box;
  return {.last_firing = actor.conduct.firings,
          .granularity = actor.granularity,
          .has_static = has_static,
          .watched =
              is_box && !actor.conduct.waits_plainly && (!has_static || !std::ranges::all_of(actor.inputs, is_fixed)),
          .restorable = !is_box || graph.nodes[actor.origin].box.type().trivially_copyable,
          .is_source = actor.inputs.empty() && actor.origin != none,
          .is_bridge = !is_box && actor.kind != Kind::outside,
          .steered = actor.steered};
}

void list_tables(const Graph& graph, PartPlan& part) {
  const Network& network = part.network;
  int inputs = 0;
  int queues = 0;
  for (const Actor& actor : network.actors) {
    run::NodeSpec& node = part.nodes.emplace_back(node_for(graph, actor));
    node.inputs = {inputs, inputs + static_cast<int>(actor.inputs.size())};
    node.queues = {queues, queues + static_cast<int>(actor.outputs.size())};
    inputs = node.inputs.last;
    queues = node.queues.last;
  }
  for (const int a : network.all()) {
    // A farm that nothing scatters to is led by a source of its own.
    if (network.actors[a].kind == Kind::collect && (a == 0 || network.actors[a - 1].kind != Kind::scatter)) {
      part.nodes[a].is_bridge = false;
      part.nodes[a].is_source = part.nodes[a].awaits_workers = true;
    }
    for (const Inlet& inlet : network.actors[a].inputs)
      part.inputs.push_back({.node = a,
                             .queue = part.nodes[inlet.from.node].queues.first + inlet.from.port,
                             .delay = inlet.delay,
                             .forgiven = inlet.forgiven,
                             .flow = inlet.flow,
                             .finite = inlet.finite});
    for (const Outlet& outlet : network.actors[a].outputs) {
      const int first = static_cast<int>(part.readers.size());
      for (const PortRef reader : outlet.readers)
        part.readers.push_back(part.nodes[reader.node].inputs.first + reader.port);
      part.queues.push_back({.node = a,
                             .readers = {first, static_cast<int>(part.readers.size())},
                             .flow = outlet.flow,
                             .token_bytes = outlet.token_bytes});
    }
  }
}

void size_queue(const PartPlan& part, const Allowance& allowance, const Outlet& outlet, run::QueueSpec& queue) {
  // The queue of a stream in scratch memory serves only the odd firing outside its loop.
  const bool batches = allowance.lavish || queue.scratch == none;
  const auto batch_of = [&](int a) -> int64 {
    const Actor& actor = part.network.actors[a];
    return actor.kind == Kind::outside || allowance.lavish || (batches && allowance.is_board) ? actor.batch
           : batches                                                                          ? actor.granularity
                                                                                              : 1;
  };
  const int64 written = batch_of(queue.node) * outlet.options.rate;
  int64 lead = 0;
  int64 kept = 0;
  int64 gathered = 0;
  int64 asked = 0;
  for (const PortRef reader : outlet.readers) {
    const Inlet& inlet = part.network.inlet(reader);
    const int64 batch = (batch_of(reader.node) - 1) * inlet.options.rate;
    lead = std::max(lead, int64{inlet.options.history} + inlet.delay);
    kept = std::max(kept, inlet.options.history + inlet.backlog);
    gathered = std::max(gathered, allowance.lavish ? batch : batch - written + outlet.options.rate);
    asked = std::max(asked, inlet.asked + inlet.options.history);
    if (inlet.options.pad != Pad::never)
      queue.spare = std::max<run::Index>(queue.spare, int64{inlet.options.rate} + inlet.options.lookahead);
  }
  if (allowance.lavish) queue.alignment = 64 / std::gcd(queue.token_bytes, 64);
  queue.lead = static_cast<int>(round_up<int64>(lead, queue.alignment));
  const int64 slack = allowance.lavish ? kept / 2 + queue.alignment - 1 : 0;
  queue.capacity =
      std::max({std::max(kept, int64{queue.lead} + outlet.options.initial) + written + gathered + slack, asked});
}

/// Waiting for a full batch pays, except in a cycle and on the leg of a branch: there the rest of the graph would
/// only fill its queues meanwhile.
void choose_patience(PartPlan& part) {
  const Network& network = part.network;
  std::vector<bool> awaited(network.size());
  for (int a = network.size() - 1; a >= 0; --a) {
    const Actor& actor = network.actors[a];
    for (const Outlet& outlet : actor.outputs)
      for (const PortRef reader : outlet.readers) {
        const bool merged = network.inlet(reader).flow == Flow::nondet && network.actors[reader.node].inputs.size() > 1;
        if (outlet.flow == Flow::fixed && !actor.inputs.empty() && (merged || awaited[reader.node])) awaited[a] = true;
      }
    run::NodeSpec& node = part.nodes[a];
    if (awaited[a] && node.loop != none) part.loops[node.loop].patience = 1;
    if (!awaited[a] && actor.cycle == none && (node.loop == none || node.leads_loop))
      node.patience = std::max(actor.granularity * 3 / 4, 1);
  }
}

}  // namespace

void lower(const Graph& graph, const Allowance& allowance, PartPlan& part) {
  list_tables(graph, part);
  find_loops(part);
  find_fusions(graph, part);
  share_buffers(part);
  choose_patience(part);
  for (const int a : part.network.all()) {
    const Actor& actor = part.network.actors[a];
    const run::NodeSpec& node = part.nodes[a];
    for (const int q : node.queues) size_queue(part, allowance, actor.outputs[q - node.queues.first], part.queues[q]);
  }
}

}  // namespace weir::plan
