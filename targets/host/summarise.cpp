#include "targets/host/summarise.hpp"

#include <algorithm>
#include <set>

namespace weir::host {
namespace {

struct Ending {
  run::Fate fate = run::Fate::used_up;
  int64 left_over = 0;
  bool finite = true;
};

double estimated_nanoseconds(const BoundPart::Sample& sample, int64 firings) {
  if (sample.firings <= 0) return 0;
  return static_cast<double>(sample.nanoseconds) / static_cast<double>(sample.firings) * static_cast<double>(firings);
}

class Reckoner {
 public:
  explicit Reckoner(Engine& engine) : engine_(engine), graph_(engine.graph()), sampled_(graph_.nodes.size()) {
    for (int n = 0; n < std::ssize(graph_.nodes); ++n) {
      summary_.boxes.push_back({.name = graph_.nodes[n].name, .ran_on = engine.plan().boxes[n].placement});
      endings_.emplace_back(graph_.nodes[n].inputs.size());
    }
  }

  Summary reckon() {
    summary_.seconds = static_cast<double>(engine_.ended_at() - engine_.began_at()) * 1e-9;
    summary_.failure = engine_.supervisor().failure();
    summary_.stalled = engine_.supervisor().stalled();
    summary_.stopped = engine_.supervisor().stopped_at() != 0;
    for (int thread = 0; thread < engine_.plan().threads; ++thread) {
      add_calls(engine_.part(thread));
      add_endings(engine_.part(thread));
    }
    for (Farm& farm : engine_.farms()) {
      farm.for_each_replica([this](const BoundPart& replica) { add_calls(replica); });
      add_endings(farm.latest());
      add_helpers(farm);
    }
    if (engine_.meter(0) != nullptr) share_out_time();
    for (const RemotePart& remote : engine_.remotes()) add_remote(remote);
    if (summary_.failure.empty()) find_losses();
    return std::move(summary_);
  }

 private:
  void add_calls(const BoundPart& bound) {
    for (const int node : bound.plan().network.all()) {
      const int origin = bound.plan().network.actors[node].origin;
      if (origin == run::none) continue;
      summary_.boxes[origin].calls += bound.part().state(node).calls;
      sampled_[origin].nanoseconds += bound.samples[node].nanoseconds;
      sampled_[origin].firings += bound.samples[node].firings;
    }
  }

  void add_endings(const BoundPart& bound) {
    const plan::PartPlan& plan = bound.plan();
    for (const int node : plan.network.all()) {
      const int origin = plan.network.actors[node].origin;
      if (origin == run::none) continue;
      summary_.boxes[origin].firings = bound.position(node);
      const plan::Actor& actor = plan.network.actors[node];
      // Only a stop gives an input a last firing.
      if (actor.is_port() && bound.position(node) == bound.part().tables().nodes[node].last_firing)
        if (const int held = engine_.channel(actor.bridge).held(); held > 0) summary_.too_late[actor.name] = held;

      for (const int i : plan.nodes[node].inputs) {
        const run::Reader& reader = bound.part().reader(i);
        endings_[origin][plan.inlet(i).origin.port] = {reader.fate, reader.wanted, plan.inputs[i].finite};
        const int q = plan.inputs[i].queue;
        const int64 firings = std::min<int64>(plan.nodes[node].granularity, bound.position(node));
        const int64 in_scratch = plan.queues[q].scratch == run::none ? 0 : firings * plan.inlet(i).options.rate;
        if (!bound.peaks.empty())
          summary_.queues.push_back({plan.inlet(i).name, bound.part().tables().queue_states[q].capacity,
                                     std::max<int64>(bound.peaks[q], in_scratch)});
      }
    }
  }

  void add_remote(const RemotePart& remote) {
    const plan::PartPlan& plan = remote.plan();
    for (const int node : plan.network.all()) {
      const int origin = plan.network.actors[node].origin;
      if (origin == run::none) continue;
      BoxSummary& box = summary_.boxes[origin];
      box.firings = remote.ledger().nodes[node].firings;
      box.calls = remote.ledger().nodes[node].calls;
      box.seconds = estimated_nanoseconds(remote.samples()[node], box.firings) * 1e-9;
      for (const int i : plan.nodes[node].inputs) {
        const links::InputTotal& input = remote.ledger().inputs[i];
        endings_[origin][plan.inlet(i).origin.port] = {static_cast<run::Fate>(input.fate), input.left_over,
                                                       plan.inputs[i].finite};
      }
    }
  }

  void add_helpers(const Farm& farm) {
    std::vector<std::string> helpers;
    for (int thread = 0; thread < engine_.plan().threads; ++thread)
      if (farm.ran_on(thread)) helpers.push_back(engine_.plan().parts[thread].name);
    for (const plan::Actor& actor : farm.latest().plan().network.actors)
      if (actor.origin != run::none && !helpers.empty()) summary_.boxes[actor.origin].ran_on = helpers;
  }

  /// The samples give the shares; the threads' busy time, scheduling included, gives the total.
  void share_out_time() {
    double estimated = 0;
    for (std::size_t n = 0; n < sampled_.size(); ++n) {
      BoxSummary& box = summary_.boxes[n];
      box.seconds = estimated_nanoseconds(sampled_[n], box.firings);
      estimated += box.seconds;
    }
    double busy = 0;
    for (int thread = 0; thread < engine_.plan().threads; ++thread)
      busy += summary_.seconds - static_cast<double>(engine_.meter(thread)->idle_nanoseconds()) * 1e-9;
    for (BoxSummary& box : summary_.boxes) box.seconds *= estimated > 0 ? busy / estimated : 0;
  }

  /// Visits what lies upstream of `nodes`, through the inputs for which `passes` is true.
  template <class Passes> void walk_upstream(std::vector<int> nodes, std::vector<bool>& seen, Passes passes) const {
    while (!nodes.empty()) {
      const int node = nodes.back();
      nodes.pop_back();
      if (seen[node]) continue;
      seen[node] = true;
      for (int port = 0; port < std::ssize(graph_.nodes[node].inputs); ++port)
        if (passes(PortRef{node, port})) nodes.push_back(graph_.input({node, port}).peers.front().node);
    }
  }

  /// What a box that ended by choice never asked for is no loss, and whether its feeders got that far is chance.
  void find_losses() {
    std::vector<int> sinks;
    for (int n = 0; n < std::ssize(graph_.nodes); ++n)
      if (graph_.nodes[n].outputs.empty()) sinks.push_back(n);
    // So is how far a discard got with an endless stream before the other sinks finished.
    std::set<int> endless_discards;
    for (const plan::PartPlan& part : engine_.plan().parts)
      for (const plan::Actor& actor : part.network.actors)
        if (actor.discards_endless) endless_discards.insert(actor.origin);
    const auto discards = [&](int n) { return graph_.nodes[n].conduct.only_discards; };
    if (!std::ranges::all_of(sinks, discards))
      std::erase_if(sinks, [&](int n) { return endless_discards.contains(n); });
    std::vector<PortRef> cut;
    std::vector<bool> matters(graph_.nodes.size());
    walk_upstream(sinks, matters, [&](PortRef input) {
      const Ending& ending = endings_[input.node][input.port];
      if (summary_.stopped && !ending.finite) return false;
      if (ending.fate == run::Fate::left_over) summary_.leftover[graph_.input_name(input)] = ending.left_over;
      if (const int64 rest = summary_.boxes[input.node].firings % graph_.nodes[input.node].conduct.group;
          rest > 0 && ending.fate == run::Fate::used_up && ending.finite)
        summary_.leftover[graph_.input_name(input)] = rest;
      if (ending.fate == run::Fate::cut_short) cut.push_back(input);
      return ending.fate == run::Fate::used_up || ending.fate == run::Fate::left_over;
    });
    std::vector<bool> named(graph_.nodes.size());
    for (const PortRef input : summary_.stopped ? std::vector<PortRef>() : cut) name_sources(input, named);
  }

  void name_sources(PortRef input, std::vector<bool>& named) {
    const auto name_if_source = [&](int node) {
      const GraphNode& source = graph_.nodes[node];
      const bool sets_the_length =
          source.conduct.firings != endless || (source.inputs.empty() && !source.conduct.never_ends);
      if (sets_the_length) summary_.cut_short.try_emplace(source.name, graph_.input_name(input));
      return !sets_the_length;
    };
    const int feed = graph_.input(input).peers.front().node;
    if (name_if_source(feed))
      walk_upstream({feed}, named,
                    [&](PortRef further) { return name_if_source(graph_.input(further).peers.front().node); });
  }

  Engine& engine_;
  const Graph& graph_;
  Summary summary_;

  std::vector<BoundPart::Sample> sampled_;
  std::vector<std::vector<Ending>> endings_;
};

}  // namespace

Summary summarise(Engine& engine) { return Reckoner(engine).reckon(); }

}  // namespace weir::host
