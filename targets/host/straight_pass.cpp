#include "targets/host/straight_pass.hpp"

#include <algorithm>
#include <span>

#include "scheduler/run/passes.hpp"

namespace weir::host {
namespace {

using run::Status;

constexpr int bytes_between_tidying = 8192;
/// With fewer firings than this going round a cycle, a looped schedule is quicker than weighing each call.
constexpr int least_delay = 16;

/// Whether the loop has no state, and each of its other boxes fires once for each firing of its first, and at once.
bool follows_its_first(const plan::PartPlan& part, run::Range loop) {
  if (!part.network.actors[loop.first].independent) return false;
  for (int node = loop.first + 1; node < loop.last; ++node) {
    const plan::Actor& actor = part.network.actors[node];
    const auto follows = [&](const plan::Inlet& inlet) {
      return inlet.from.node >= loop.first && inlet.options.rate == part.network.outlet(inlet.from).options.rate &&
             inlet.options.lookahead == 0 && part.network.initial_tokens(inlet) == 0;
    };
    if (actor.conduct.firings != endless || !std::ranges::all_of(actor.inputs, follows)) return false;
  }
  return true;
}

/// The node's feedback cycle, the loop that follows it, or just itself.
run::Range group_from(const plan::PartPlan& part, int first) {
  const std::vector<plan::Actor>& actors = part.network.actors;
  if (const int loop = part.nodes[first].loop; loop != run::none && actors[first].cycle == run::none)
    if (const run::Range nodes = part.loops[loop].nodes; nodes.first == first && follows_its_first(part, nodes))
      return nodes;
  int last = first + 1;
  while (actors[first].cycle != run::none && last < part.network.size() && actors[last].cycle == actors[first].cycle)
    ++last;
  return {first, last};
}

bool can_be_called(const plan::PartPlan& part, run::Range group) {
  for (const int node : group) {
    const plan::Actor& actor = part.network.actors[node];
    if (!actor.is_static() || actor.conduct.firings != endless) return false;
    for (const plan::Inlet& inlet : actor.inputs)
      if (inlet.from.node >= node && part.network.initial_tokens(inlet) < int64{least_delay} * inlet.options.rate)
        return false;
  }
  return true;
}

}  // namespace

QueueWriter::QueueWriter(run::Part& part, int queue, bool wakes)
    : state_(&part.tables().queue_states[queue]),
      token_bytes_(part.tables().queues[queue].token_bytes),
      part_(&part),
      queue_(queue),
      wakes_(wakes) {}

run::Index QueueWriter::tidy(run::Index wanted) {
  const run::Index free = part_->room(queue_, wanted);
  tidy_at_ = state_->write + min<run::Index>(free, bytes_between_tidying / token_bytes_);
  return min(free, wanted);
}

QueueReader::QueueReader(const run::Part& part, int input)
    : state_(&part.tables().reader_states[input]),
      queue_(&part.tables().queue_states[part.tables().inputs[input].queue]),
      token_bytes_(part.tables().queues[part.tables().inputs[input].queue].token_bytes) {}

StraightPass::StraightPass(BoundPart& bound, Controls& controls)
    : bound_(bound),
      part_(bound.part()),
      ways_(bound.plan().nodes.size(), Way::unfed),
      heard_(ways_.size()),
      held_up_(ways_.size()) {
  choose_ways();
  const plan::PartPlan& plan = bound.plan();
  for (run::Range group; group.last < plan.network.size();) {
    group = group_from(plan, group.last);
    if (ways_[group.first] == Way::scheduled) stages_.push_back({group});
    if (ways_[group.first] != Way::called) continue;
    if (plan.network.actors[group.first].cycle == run::none) {
      add_call(group, controls);
      continue;
    }
    for (const int node : group) add_call({node, node + 1}, controls);
    stages_.back().cycle_length = group.size();
  }
}

void StraightPass::choose_ways() {
  const plan::PartPlan& plan = bound_.plan();
  for (run::Range group; group.last < plan.network.size();) {
    group = group_from(plan, group.last);
    bool is_fed = false;
    for (const int node : group)
      for (const int i : plan.nodes[node].inputs) is_fed |= writer_of(i) != Way::unfed;
    const Way way = plan.network.actors[group.first].is_port() ? Way::port
                    : !is_fed                                  ? Way::unfed
                    : can_be_called(plan, group)               ? Way::called
                                                               : Way::scheduled;
    for (const int node : group) {
      ways_[node] = way;
      heard_[node] |= static_cast<byte>(plan.network.actors[node].cycle == run::none);
      for (const int i : plan.nodes[node].inputs) {
        const int writer = plan.inlet(i).from.node;
        if (group.contains(writer)) continue;
        heard_[writer] = 1;
        // Only a reader of fixed rates shows when it has run short.
        if (ways_[writer] == Way::unfed && way != Way::unfed)
          suits_ &= way != Way::port && plan.inputs[i].flow == Flow::fixed;
      }
    }
  }
}

void StraightPass::add_call(run::Range nodes, Controls& controls) {
  const run::Tables& tables = part_.tables();
  const auto helm_of = [&](int node) { return controls.helm_of(bound_.plan().network.actors[node]); };
  Stage& stage = stages_.emplace_back(
      Stage{nodes, tables.nodes[nodes.first].box, &part_.state(nodes.first), helm_of(nodes.first)});
  const auto is_in_scratch = [&](Port* port, int queue) {
    const run::QueueSpec& spec = tables.queues[queue];
    if (nodes.size() == 1 || spec.scratch == run::none || !nodes.contains(spec.node)) return false;
    stage.in_scratch.emplace_back(port, tables.scratch + spec.scratch);
    return true;
  };
  for (const int node : nodes) {
    const run::NodeSpec& spec = tables.nodes[node];
    if (node != nodes.first) stage.followers.push_back({spec.box, helm_of(node)});
    for (const int i : spec.inputs)
      if (!is_in_scratch(tables.inputs[i].port, tables.inputs[i].queue))
        (node == nodes.first ? stage.inputs : stage.inner_inputs)
            .push_back({tables.inputs[i].port, {part_, i}, writer_of(i) == Way::unfed});
    for (const int q : spec.queues)
      if (!is_in_scratch(tables.queues[q].port, q)) stage.outputs.push_back({tables.queues[q].port, writer(q)});
  }
  stage.is_simple = stage.inputs.size() == 1 && stage.outputs.size() == 1;
  if (nodes.size() > 1) stage.code = tables.loops[tables.nodes[nodes.first].loop].code;
}

StraightPass::Way StraightPass::writer_of(int input) const {
  return ways_[part_.tables().queues[part_.tables().inputs[input].queue].node];
}

QueueWriter StraightPass::writer(int queue) const {
  const run::Tables& tables = part_.tables();
  bool wakes = false;
  for (const int r : tables.queues[queue].readers)
    wakes |= ways_[tables.inputs[tables.readers[r]].node] == Way::scheduled;
  return {part_, queue, wakes};
}

bool StraightPass::may_start() const {
  for (const Stage& stage : stages_)
    for (const int node : stage.box != nullptr ? stage.nodes : run::Range{}) {
      if (part_.state(node).status >= Status::suspended) return false;
      for (const int i : part_.tables().nodes[node].inputs)
        if (node != stage.nodes.first && part_.held(i) != 0) return false;
    }
  return suits_;
}

/// Makes the node's changes that are due. False if another falls before `position`.
[[gnu::always_inline]] inline bool StraightPass::is_allowed(int node, const Helm* helm, int64 position) {
  return helm == nullptr || helm->lets_run(position) || part_.steering->allow(node) >= position;
}

/// The boxes of such a loop have `const` firings, so they signal only to fail, and then nothing moves.
bool StraightPass::call_loop(Stage& stage, int firings) {
  const int64 end = stage.box->position() + firings;
  for (int node = stage.nodes.first; const Follower& follower : stage.followers) {
    if (!is_allowed(++node, follower.helm, end)) return false;
    follower.box->granularity = firings;
  }
  for (const auto& [port, memory] : stage.in_scratch) port->call.data = memory;
  for (const Reading& input : stage.inner_inputs) input.port->call.data = input.queue.at();

  if (stage.code == nullptr) {
    for (const int node : stage.nodes)
      if (!part_.call_bound(node)) return false;
  } else {
    const run::Tables& tables = part_.tables();
    stage.code({&tables.nodes[stage.nodes.first], {}, 1, part_.calling()});
    for (const int node : stage.nodes) {
      ++tables.node_states[node].calls;
      if (tables.nodes[node].box->weir_call.signals != 0) return part_.finish(node), false;
    }
  }
  for (const Follower& follower : stage.followers) follower.box->weir_call.position = end;
  for (const Reading& input : stage.inner_inputs) input.queue.advance(run::Index{firings} * input.port->rate);
  return true;
}

template <std::size_t Ports> [[gnu::always_inline]] inline StraightPass::Outcome StraightPass::call(Stage& stage) {
  const std::span<Reading, Ports> inputs(stage.inputs);
  const std::span<Writing, Ports> outputs(stage.outputs);
  Box& box = *stage.box;
  run::Index firings = INT32_MAX, most = stage.state->hint;
  for (const Reading& input : inputs) {
    run::Index ready = input.queue.held() - input.port->lookahead;
    if (input.port->rate > 1) ready /= input.port->rate;
    if (Ports != 1 && input.unfed) most = min(most, ready);
    else firings = min(firings, ready);
  }
  if (firings <= 0) return Outcome::idle;
  if (firings > most) [[unlikely]]
    return Outcome::stuck;
  const int64 end = box.position() + firings;
  if (!is_allowed(stage.nodes.first, stage.helm, end)) [[unlikely]]
    return Outcome::stuck;
  for (Writing& output : outputs) {
    const run::Index tokens = firings * output.port->rate;
    if (output.queue.room(tokens) < tokens) [[unlikely]]
      return Outcome::stuck;
    output.port->call.data = output.queue.at();
  }
  // Only now, since making room moves the tokens of a box that feeds itself.
  for (const Reading& input : inputs) input.port->call.data = input.queue.at();

  box.granularity = static_cast<int>(firings);
  if (!(stage.followers.empty() ? part_.call_bound(stage.nodes.first) : call_loop(stage, box.granularity))) [[unlikely]]
    return Outcome::stuck;
  box.weir_call.position = end;
  for (const Reading& input : inputs) input.queue.advance(firings * input.port->rate);
  for (const Writing& output : outputs) output.queue.advance(firings * output.port->rate);
  return Outcome::fired;
}

bool StraightPass::run() {
  const Stage* last_fired = nullptr;
  for (Stage *stage = stages_.data(), *end = stage + stages_.size(); stage != end; ++stage) {
    const Outcome outcome = stage->is_simple         ? call<1>(*stage)
                            : stage->box != nullptr  ? call<std::dynamic_extent>(*stage)
                            : schedule(stage->nodes) ? Outcome::idle
                                                     : Outcome::stuck;
    if (outcome == Outcome::stuck) return false;
    if (outcome == Outcome::fired) last_fired = stage;
    if (stage->cycle_length > 0 && last_fired != nullptr && stage - last_fired < stage->cycle_length) {
      stage -= stage->cycle_length;
      last_fired = nullptr;
    }
  }
  return true;
}

bool StraightPass::schedule(run::Range nodes) {
  // A cycle may never come to rest, and the caller must have its thread back.
  constexpr int most_sweeps = 4;
  for (int sweeps = 0; sweeps < most_sweeps; ++sweeps) {
    part_.sweep(nodes, true);
    if (is_at_rest(nodes)) return true;
  }
  return false;
}

/// A node that only feeds its own cycle may be left ready to fire, which is how a looped schedule ends and starts.
bool StraightPass::is_at_rest(run::Range nodes) {
  const run::Tables& tables = part_.tables();
  for (const int node : nodes) {
    const Status status = part_.state(node).status;
    if (status >= Status::awaiting || tables.nodes[node].box->position() == tables.nodes[node].last_firing)
      return false;
    bool held_up = status == Status::suspended && nodes.size() == 1;
    for (const int i : tables.nodes[node].inputs) {
      const int writer = tables.queues[tables.inputs[i].queue].node;
      const bool is_cause =
          !nodes.contains(writer) ? ways_[writer] != Way::unfed : writer < node && held_up_[writer] != 0;
      held_up = held_up || (is_cause && part_.held(i) < part_.tokens_needed(i));
    }
    held_up_[node] = static_cast<byte>(held_up);
    if (!held_up && heard_[node] != 0) return false;
  }
  return true;
}

}  // namespace weir::host
