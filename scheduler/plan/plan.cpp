// The planner's passes, in order.
#include "scheduler/plan/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scheduler/plan/backlog.hpp"
#include "scheduler/plan/budget.hpp"
#include "scheduler/plan/endings.hpp"
#include "scheduler/plan/explain.hpp"
#include "scheduler/plan/latency.hpp"
#include "scheduler/plan/liveness.hpp"
#include "scheduler/plan/load.hpp"
#include "scheduler/plan/lower.hpp"
#include "scheduler/plan/order.hpp"
#include "scheduler/plan/partition.hpp"
#include "scheduler/plan/regions.hpp"
#include "scheduler/plan/split.hpp"

namespace weir::plan {
namespace {

void apply_mapping(const Mapping& mapping, const Options& options, Network& network) {
  for (const Placement& placement : mapping.place) {
    Actor& actor = network.actors[placement.node];
    if (placement.target == 0 && placement.thread >= options.threads)
      throw GraphError(placement.declared_at,
                       fmt::format("{} is placed on host.{}, but there are only {} threads", actor.name,
                                   placement.thread, options.threads),
                       "threads count from 0; raise threads: in the mapping, or --threads");
    if (placement.target != 0 && actor.conduct.host_only)
      throw GraphError(placement.declared_at,
                       fmt::format("{} needs the host's operating system, so it cannot run on {}", actor.name,
                                   mapping.targets[placement.target].name),
                       "leave it out of place:, and its tokens cross the link");
    actor.target = placement.target;
    actor.thread = placement.thread;
  }
  for (const int node : options.steered) network.actors[node].steered = true;
  for (Actor& actor : network.actors)
    for (Inlet& inlet : actor.inputs)
      if (const auto seen = options.profile.queues.find(inlet.name);
          seen != options.profile.queues.end() && !network.is_fixed(inlet))
        inlet.asked = seen->second;
  for (const QueueCapacity& queue : mapping.queues)
    network.actors[queue.input.node].inputs[queue.input.port].asked = queue.tokens;
}

int threads_used(const Network& network, const std::vector<Run>& runs, int threads) {
  int used = runs.empty() ? 1 : threads;
  for (const Actor& actor : network.actors)
    if (actor.target == 0) used = std::max(used, actor.conduct.uses_workers ? threads : actor.thread + 1);
  return used;
}

Plan lay_out(const Graph& graph, const Mapping& mapping, const Options& options,
             const std::vector<Allowance>& allowances, Network& network) {
  // Replicas cost memory, so a host that is short of it does without them.
  const std::vector<Run> runs = partition(network, options.threads, allowances[0].lavish);
  choose_granularity(network, options, allowances);
  Plan plan{.threads = threads_used(network, runs, options.threads)};
  for (int thread = 0; thread < plan.threads; ++thread) plan.parts.push_back({.name = fmt::format("host.{}", thread)});
  for (int t = 1; t < std::ssize(mapping.targets); ++t)
    plan.parts.push_back({.name = mapping.targets[t].name, .target = t});
  split(network, runs, allowances, plan);
  for (PartPlan& part : plan.parts) lower(graph, allowances[part.target], part);
  for (FarmPlan& farm : plan.farms) lower(graph, allowances[0], farm.replica);
  // The queue that collects a farm's results may be moved to any place among them.
  for (const PartPlan& part : plan.parts)
    for (const run::QueueSpec& queue : part.queues)
      if (const Actor& writer = part.network.actors[queue.node]; writer.kind == Actor::Kind::collect)
        plan.farms[writer.bridge].replica.queues.back().spare = queue.capacity + queue.spare;
  return plan;
}

}  // namespace

Plan make_plan(const Graph& graph, const Mapping& mapping, const Options& options) {
  Network network = network_of(graph);
  std::vector<std::string> repetitions = find_regions(graph, network);
  check_liveness(graph, network);
  std::vector<BoxPlan> boxes;
  for (const int a : network.all()) boxes.push_back({network.actors[a].region, std::move(repetitions[a])});

  apply_mapping(mapping, options, network);
  for (Actor& actor : network.actors)
    if (actor.kind == Actor::Kind::receive && actor.target != 0 && options.latency)
      actor.ring =
          static_cast<int64>(std::min(graph.nodes[actor.origin].outputs[0].stream.sample_rate * *options.latency, 1e9));
  network = put_in_order(bypass_delays(std::move(network)));
  trace_endings(network);
  estimate_load(network, options);
  bound_backlogs(network);
  if (options.latency) check_latency(graph, network, *options.latency);
  // Only now, so that a timing never decides whether a graph is refused.
  for (Actor& actor : network.actors)
    if (options.timed.contains(actor.name) && actor.target == 0) actor.cost = options.timed.at(actor.name);
  std::vector<std::string> bars;
  for (const int a : network.all()) bars.push_back(bar_to_replication(network, a));

  for (std::vector<Allowance> allowances = first_allowances(mapping);;) {
    Network placed = network;
    Plan plan = lay_out(graph, mapping, options, allowances, placed);
    if (!fits_or_economise(graph, mapping, options, plan, allowances)) continue;
    plan.boxes = std::move(boxes);
    explain(graph, placed, bars, options.threads, plan);
    return plan;
  }
}

}  // namespace weir::plan
