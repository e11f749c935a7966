#include "scheduler/plan/replication.hpp"

#include <algorithm>
#include <cmath>

#include "scheduler/plan/load.hpp"
#include "scheduler/plan/regions.hpp"

namespace weir::plan {
namespace {

constexpr double job_nanoseconds = 100e3;
constexpr double usual_job_bytes = 128 << 10;
constexpr double most_job_bytes = 4 << 20;
/// The share of a job that may go on recomputing history.
constexpr double warm_up_share = 1.0 / 32;
/// Nanoseconds to post a job, wake a thread and collect the result.
constexpr double job_overhead = 1000;

bool continues(const Network& network, int a) {
  const Actor& actor = network.actors[a];
  return actor.inputs.size() == 1 && actor.inputs[0].from.node == a - 1 && actor.inputs[0].delay == 0 &&
         network.outlet(actor.inputs[0].from).readers.size() == 1 && actor.conduct.firings == endless;
}

double entry_load(const Network& network, int a) {
  const auto& inputs = network.actors[a].inputs;
  return inputs.empty() ? 0 : crossing_load(network.outlet(inputs[0].from));
}

double exit_load(const Network& network, int a) { return crossing_load(network.actors[a].outputs[0]); }

/// The stretch of a chain that takes most off its thread. Crossings count twice, since both threads feel them.
run::Range best_stretch(const Network& network, run::Range chain) {
  run::Range best;
  double best_gain = 0;
  int first = chain.first;
  double gain = -INFINITY;
  for (const int a : chain) {
    if (const double afresh = -2 * entry_load(network, a); afresh > gain) {
      gain = afresh;
      first = a;
    }
    gain += network.actors[a].load();
    if (const double net = gain - 2 * exit_load(network, a); net > best_gain) {
      best_gain = net;
      best = {first, a + 1};
    }
  }
  return best;
}

/// False if a job would not fit in memory.
bool size_jobs(const Network& network, const std::vector<int64>& repetitions, Run& run) {
  const Actor& first = network.actors[run.actors.first];
  const Actor& last = network.actors[run.actors.last - 1];
  double period_cost = 0;
  double warm_up = 0;
  for (const int a : run.actors) {
    const Actor& actor = network.actors[a];
    if (repetitions[a] > INT32_MAX) return false;
    run.repeats.push_back(repetitions[a]);
    period_cost += actor.cost * static_cast<double>(repetitions[a]);
    for (const Inlet& inlet : actor.inputs) {
      const PortOptions& port = inlet.options;
      if (port.history == 0 && port.lookahead == 0) continue;
      warm_up += (0.0 + port.history + std::max(port.lookahead, 0) + port.rate) / port.rate /
                 static_cast<double>(repetitions[a]);
    }
  }
  // Each box may also be a firing short, where its window overlaps the next period.
  if (warm_up > 0)
    for (const int64 repeats : run.repeats) warm_up += 1.0 / static_cast<double>(repeats);
  run.warm_up = static_cast<int64>(std::ceil(warm_up));
  run.period_in = run.repeats.front() * (first.inputs.empty() ? 1 : first.inputs[0].options.rate);
  run.period_out = run.repeats.back() * last.outputs[0].options.rate;

  const double bytes_in =
      first.inputs.empty() ? 0 : static_cast<double>(run.period_in) * network.outlet(first.inputs[0].from).token_bytes;
  const double period_bytes = std::max(bytes_in, static_cast<double>(run.period_out) * last.outputs[0].token_bytes);
  double job = std::min(job_nanoseconds / period_cost, usual_job_bytes / period_bytes);
  job = std::max(job, std::min(static_cast<double>(run.warm_up) / warm_up_share, most_job_bytes / period_bytes));
  run.job = static_cast<int64>(std::ceil(job));
  if (run.job <= run.warm_up || period_bytes > 4 * most_job_bytes || run.period_in > INT32_MAX / 4 / run.job)
    return false;

  const double periods = first.activity / static_cast<double>(run.repeats.front());
  const double jobs = periods / static_cast<double>(run.job);
  const double crossings = entry_load(network, run.actors.first) + exit_load(network, run.actors.last - 1);
  run.shared_load = jobs * period_cost * static_cast<double>(run.job + run.warm_up) + crossings / 2;
  run.own_load = crossings + jobs * job_overhead;
  return true;
}

}  // namespace

std::string bar_to_replication(const Network& network, int a) {
  const Actor& actor = network.actors[a];
  if (actor.kind != Actor::Kind::box) return "it is a port of the graph";
  if (actor.target != 0 || actor.thread != none) return "the mapping places it";
  if (actor.outputs.empty()) return "it is a sink";
  if (!actor.is_static()) return "its rates depend on the data";
  if (!actor.independent) return "it carries state between firings";
  if (actor.cycle != none) return "it is in a feedback cycle";
  if (actor.inputs.size() > 1 || actor.outputs.size() > 1) return "it joins or splits streams";
  if (actor.outputs[0].options.initial > 0) return "it has initial tokens";
  if (!actor.inputs.empty() && actor.conduct.firings != endless) return "it ends its stream";
  if (actor.conduct.uses_workers) return "it shares its own work among the threads";
  if (actor.conduct.live) return "the outside world paces it";
  return {};
}

std::vector<Run> find_runs(const Network& network) {
  std::vector<Run> runs;
  std::vector<int> group(network.size(), none);
  for (int first = 0, last = 1; first < network.size(); first = last++) {
    if (!bar_to_replication(network, first).empty()) continue;
    while (last < network.size() && continues(network, last) && bar_to_replication(network, last).empty()) ++last;
    const run::Range stretch = best_stretch(network, {first, last});
    for (const int a : stretch) group[a] = first;
    if (stretch.size() > 0) runs.push_back({stretch});
  }
  if (runs.empty()) return runs;
  const std::vector<int64> repetitions = repetitions_within(network, group);
  std::vector<Run> sized;
  for (Run& run : runs)
    if (size_jobs(network, repetitions, run)) sized.push_back(std::move(run));
  return sized;
}

}  // namespace weir::plan
