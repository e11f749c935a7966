#include "scheduler/plan/explain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scheduler/plan/latency.hpp"
#include "scheduler/plan/partition.hpp"

namespace weir::plan {
namespace {

std::string fusion_of(const PartPlan& part, int a) {
  const Actor& actor = part.network.actors[a];
  if (!actor.per_token && !part.nodes[a].fused) return "no: it has Apply, not Each";
  if (part.nodes[a].loop == none)
    return actor.independent ? "no: no neighbour fires in step with it"
                             : "no: it carries state, so its neighbours are quicker in vectors";
  if (!part.nodes[a].fused) return "no: no neighbour in its loop can fuse with it";
  const run::Range nodes = part.fusion_of(a)->nodes;
  return fmt::format("from {} to {}, when compiled", part.network.actors[nodes.first].name,
                     part.network.actors[nodes.last - 1].name);
}

void explain_part(const PartPlan& part, const std::vector<std::string>& placement, Plan& plan) {
  for (const int a : part.network.all()) {
    const Actor& actor = part.network.actors[a];
    if (actor.origin == none) continue;
    BoxPlan& box = plan.boxes[actor.origin];
    box.granularity = actor.granularity;
    box.load = actor.load();
    box.placement = placement;
    box.fusion = fusion_of(part, a);
  }
}

/// A bypassed delay is wherever its reader is.
void explain_delays(const Graph& graph, Plan& plan) {
  std::vector<int> chain;
  for (int node = 0; node < std::ssize(graph.nodes); ++node) {
    int reader = node;
    for (chain.clear(); plan.boxes[reader].placement.empty(); reader = graph.nodes[reader].outputs[0].peers[0].node)
      chain.push_back(reader);
    for (const int delay : chain) {
      plan.boxes[delay].placement = {plan.boxes[reader].placement.front()};
      plan.boxes[delay].replication = plan.boxes[delay].fusion = "no: its queue does its work";
    }
  }
}

Forecast forecast(const Graph& graph, const Network& network, const Plan& plan) {
  std::vector<Run> runs;
  runs.reserve(plan.farms.size());
  for (const FarmPlan& farm : plan.farms) runs.push_back(farm.run);
  const ThreadLoads loads = thread_loads(network, runs, plan.threads);
  const int busiest = static_cast<int>(std::ranges::max_element(loads.own) - loads.own.begin());
  const bool all_busy = loads.period() > loads.own[busiest];

  const bool live = std::ranges::any_of(
      network.actors, [](const Actor& actor) { return actor.conduct.live && !actor.outputs.empty(); });
  const Path path = slowest_path(graph, network, live, INT32_MAX);
  Forecast result{.throughput = loads.period() > 0 ? 1e9 / loads.period() : 0, .latency = path.seconds};
  for (const int a : path.actors) result.critical_path.push_back(network.actors[a].name);
  double heaviest = -1;
  for (const Actor& actor : network.actors) {
    const bool replicated = plan.boxes[actor.origin].placement.size() > 1;
    if (actor.target != 0 || (!all_busy && (actor.thread != busiest || replicated)) || actor.load() <= heaviest)
      continue;
    heaviest = actor.load();
    result.bottleneck = actor.name;
    result.bottleneck_part = replicated ? "all threads" : plan.parts[actor.thread].name;
  }
  return result;
}

}  // namespace

void explain(const Graph& graph, const Network& network, const std::vector<std::string>& bars, int threads,
             Plan& plan) {
  for (const int a : network.all()) {
    const std::string& bar = bars[a];
    plan.boxes[network.actors[a].origin].replication = "no: " + (!bar.empty()   ? bar
                                                                 : threads == 1 ? "there is one thread"
                                                                                : "it would not pay");
  }
  std::vector<std::string> every_thread;
  for (const PartPlan& part : plan.parts) {
    explain_part(part, {part.name}, plan);
    if (part.target == 0) every_thread.push_back(part.name);
  }
  for (const FarmPlan& farm : plan.farms) {
    explain_part(farm.replica, every_thread, plan);
    const run::Range members = farm.run.actors;
    for (const int a : members)
      plan.boxes[network.actors[a].origin].replication =
          members.size() == 1 ? "yes: its firings are independent"
                              : fmt::format("yes: {} to {} as one unit", network.actors[members.first].name,
                                            network.actors[members.last - 1].name);
  }
  explain_delays(graph, plan);
  plan.forecast = forecast(graph, network, plan);
}

}  // namespace weir::plan
