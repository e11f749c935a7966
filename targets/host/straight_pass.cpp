#include "targets/host/straight_pass.hpp"

#include <algorithm>
#include <span>

namespace weir::host {
namespace {

using run::Status;

constexpr int bytes_between_tidying = 8192;
/// With fewer firings than this going round a cycle, a looped schedule is quicker than weighing each call.
constexpr int least_delay = 16;

/// The node's feedback cycle, or just itself.
run::Range group_from(const plan::PartPlan& part, int first) {
  const std::vector<plan::Actor>& actors = part.network.actors;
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
    for (const int node : group) add_call(node, controls);
    if (plan.network.actors[group.first].cycle != run::none) stages_.back().cycle_length = group.size();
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

void StraightPass::add_call(int node, Controls& controls) {
  const run::Tables& tables = part_.tables();
  const run::NodeSpec& spec = tables.nodes[node];
  Stage& stage = stages_.emplace_back(Stage{.nodes = {node, node + 1},
                                            .box = spec.box,
                                            .state = &part_.state(node),
                                            .helm = controls.helm_of(bound_.plan().network.actors[node]),
                                            .is_simple = spec.inputs.size() == 1 && spec.queues.size() == 1});
  for (const int i : spec.inputs)
    stage.inputs.push_back({tables.inputs[i].port, {part_, i}, writer_of(i) == Way::unfed});
  for (const int q : spec.queues) stage.outputs.push_back({tables.queues[q].port, writer(q)});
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
  return suits_ && std::ranges::none_of(stages_, [](const Stage& stage) {
           return stage.box != nullptr && stage.state->status >= Status::suspended;
         });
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
  if (stage.helm != nullptr && !stage.helm->lets_run(box.position() + firings)) [[unlikely]]
    if (part_.steering->allow(stage.nodes.first) < box.position() + firings) return Outcome::stuck;
  for (Writing& output : outputs) {
    const run::Index tokens = firings * output.port->rate;
    if (output.queue.room(tokens) < tokens) [[unlikely]]
      return Outcome::stuck;
    output.port->call.data = output.queue.at();
  }
  // Only now, since making room moves the tokens of a box that feeds itself.
  for (const Reading& input : inputs) input.port->call.data = input.queue.at();

  box.granularity = static_cast<int>(firings);
  if (!part_.call_bound(stage.nodes.first)) [[unlikely]]
    return Outcome::stuck;
  box.weir_call.position += firings;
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
