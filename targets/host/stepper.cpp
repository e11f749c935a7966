#include "targets/host/stepper.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "targets/host/processor.hpp"

namespace weir::host {
namespace {

using run::Status;

constexpr unsigned steps_between_reviews = 1024;
/// Larger blocks gain more from the scheduler's loops than they lose to its bookkeeping.
constexpr int small_block = 512;

}  // namespace

Stepper::Stepper(Engine& engine, Controls& controls) : engine_(engine), bound_(engine.part(0)), part_(bound_.part()) {
  engine.begin();
  const plan::Network& network = bound_.plan().network;
  if (engine.plan().parts.size() > 1 || !engine.plan().farms.empty() || engine.meter(0) != nullptr ||
      std::ranges::none_of(network.actors, &plan::Actor::is_port))
    return;
  straight_.emplace(bound_, controls);
  for (const int node : network.all()) {
    const plan::Actor& actor = network.actors[node];
    const run::NodeSpec& spec = bound_.spec(node);
    flushes_ |= spec.code->flush != nullptr;
    if (!actor.is_port()) continue;
    const End end{&engine.channel(actor.bridge), static_cast<run::BridgeEnd*>(spec.box), node};
    end.channel->ring_for_tokens(nullptr);
    end.channel->ring_for_room(nullptr);
    if (actor.inputs.empty()) inputs_.push_back({end, spec.queues.first, straight_->writer(spec.queues.first)});
    else outputs_.push_back({end, spec.inputs.first, {part_, spec.inputs.first}});
  }
  play_outputs(true);
}

Stepper::~Stepper() {
  catch_up();
  play_outputs(false);
  Doorbell* own = &bound_.context.doorbell;
  for (const End& end : inputs_) {
    end.channel->ring_for_tokens(own);
    end.channel->ring_for_room(&engine_.port_bell());
  }
  for (const End& end : outputs_) {
    end.channel->ring_for_tokens(&engine_.port_bell());
    end.channel->ring_for_room(own);
  }
  own->ring();
}

/// The scheduler passes over a node that has no box.
void Stepper::play_outputs(bool ourselves) {
  for (const End& end : outputs_) {
    bound_.spec(end.node).box = ourselves ? nullptr : end.box;
    if (!ourselves) part_.mark(end.node);
  }
}

/// Returns the most tokens that any input got.
template <bool Straight> [[gnu::always_inline]] inline int Stepper::feed() {
  int most = 0;
  for (In& end : inputs_) {
    const int held = end.channel->held();
    if ((held == 0 && !end.channel->closed()) || (!Straight && !is_open(end))) continue;
    const int tokens = static_cast<int>(end.writer.room(held));
    if (tokens == 0) careful_ = true;
    most = max(most, tokens);
    end.channel->pull_block(end.writer.at(), tokens);
    if constexpr (Straight) end.writer.advance(tokens);
    else part_.commit(end.queue, tokens);
    end.count(tokens);
  }
  return most;
}

template <bool Straight> [[gnu::always_inline]] inline void Stepper::deliver() {
  for (const Out& end : outputs_) {
    const run::Index held = end.reader.held();
    if (held <= 0 || (!Straight && !is_open(end))) continue;
    const int tokens = end.channel->push_block(end.reader.at(), static_cast<int>(min<run::Index>(held, INT32_MAX)));
    if constexpr (Straight) end.reader.advance(tokens);
    else part_.release(end.input, tokens);
    end.count(tokens);
    if (tokens < held) careful_ = true;
    if (!Straight && tokens > 0) settled_ = false;
  }
}

/// Counts a step, and says whether it may go straight.
[[gnu::always_inline]] inline bool Stepper::begin_step() {
  if (++steps_ % steps_between_reviews == 0 || engine_.supervisor().stopped_at() != 0) [[unlikely]]
    careful_ = true;
  return goes_straight_ && !careful_ && !bound_.context.doorbell.has_rung();
}

/// False if the scheduler has the rest to do. With a copy in each caller, setting the floating-point mode stalled for
/// 35 ns on AMD Zen in about half of all processes.
[[gnu::noinline]] bool Stepper::pass_straight(int fed) {
  marks_stale_ = true;
  if (fed > small_block) return false;
  const FloatingPointMode mode;
  bool settled = false;
  bound_.guarded([&](run::Part&) { return settled = straight_->run(); });
  if (settled && flushes_) bound_.flush();
  return settled;
}

bool Stepper::step() {
  if (!begin_step()) [[unlikely]] {
    // After a stop, the engine takes just what had been pushed by then.
    return straight_ ? step_scheduled(engine_.supervisor().stopped_at() == 0 && feed<false>() > 0) : engine_.step();
  }
  for (const In& end : inputs_)
    if (end.channel->held() != 0 || end.channel->closed()) return step_straight();
  return false;
}

[[gnu::noinline]] bool Stepper::step_straight() {
  const bool settled = pass_straight(feed<true>());
  if (settled) deliver<true>();
  return (settled && !careful_) || step_scheduled(true);
}

Passed Stepper::process(run::Channel& from, const void* tokens, int count, run::Channel& to, void* results, int most) {
  Passed passed;
  const bool skips_rings = inputs_.size() == 1 && outputs_.size() == 1 && inputs_[0].channel == &from &&
                           outputs_[0].channel == &to && begin_step() && from.held() == 0 && !from.closed() &&
                           to.held() == 0 && count > 0 && inputs_[0].writer.room(count) == count;
  if (skips_rings) [[likely]] {
    const In& in = inputs_[0];
    const Out& out = outputs_[0];
    std::memcpy(in.writer.at(), tokens, run::Index{count} * from.token_bytes());
    in.writer.advance(count);
    in.count(count);
    passed.taken = count;
    if (pass_straight(count) && out.reader.held() <= most) [[likely]] {
      const int given = static_cast<int>(out.reader.held());
      if (given > 0) std::memcpy(results, out.reader.at(), run::Index{given} * to.token_bytes());
      out.reader.advance(given);
      out.count(given);
      passed.given = given;
      return passed;
    }
    step_scheduled(true);
  } else if (!from.closed() && !from.abandoned()) {
    passed.taken = from.push_block(tokens, count);
  }
  while (step()) {
  }
  passed.given = to.pull_block(results, most);
  return passed;
}

/// `moved` if tokens have come in.
[[gnu::noinline]] bool Stepper::step_scheduled(bool moved) {
  if (moved || !settled_ || bound_.context.doorbell.has_rung()) moved |= sweep();
  else deliver<false>();
  if (careful_) moved |= step_engine();
  goes_straight_ = settled_ && endings_ == 0 && straight_->may_start() &&
                   std::ranges::none_of(outputs_, [](const Out& end) { return end.reader.held() > 0; });
  return moved || !settled_;
}

void Stepper::catch_up() {
  if (!std::exchange(marks_stale_, false)) return;
  for (const int node : bound_.plan().network.all())
    if (!bound_.plan().network.actors[node].is_port()) part_.mark(node);
}

bool Stepper::sweep() {
  catch_up();
  const FloatingPointMode mode;
  const bool moved = bound_.guarded([](run::Part& part) { return part.step(true); });
  deliver<false>();
  survey();
  if (settled_ && flushes_) bound_.flush();
  return moved;
}

/// Finds, for less than another sweep would cost, whether there is more to do and whether the engine should look.
void Stepper::survey() {
  int endings = 0;
  bool crowded = false;
  settled_ = true;
  for (const int node : bound_.plan().network.all()) {
    const Status status = part_.state(node).status;
    if (status >= Status::closing) endings += status == Status::finished ? 2 : 1;
    if (part_.is_marked(node)) settled_ = settled_ && status < Status::closing && is_starved(node);
    else if (status == Status::wants_room) crowded |= may_stall(node);
  }
  careful_ |= (settled_ && crowded) || endings != endings_;
  endings_ = endings;
}

bool Stepper::lacks_tokens(int input) const { return part_.held(input) < part_.tokens_needed(input); }

bool Stepper::is_starved(int node) const {
  const run::Tables& tables = part_.tables();
  const run::NodeSpec& spec = tables.nodes[node];
  if (spec.last_firing != endless && spec.box->position() == spec.last_firing) return false;
  for (const int i : spec.inputs)
    if (lacks_tokens(i)) return !tables.queue_states[tables.inputs[i].queue].ended;
  return false;
}

/// A stall that a larger queue would end holds a feedback cycle, or a node that is out of room and is waited for.
bool Stepper::may_stall(int node) const {
  const run::Tables& tables = part_.tables();
  for (const int q : tables.nodes[node].queues)
    for (const int r : tables.queues[q].readers)
      if (const int i = tables.readers[r];
          lacks_tokens(i) || part_.state(tables.inputs[i].node).status == Status::suspended)
        return true;
  return bound_.plan().network.actors[node].cycle != run::none;
}

bool Stepper::step_engine() {
  catch_up();
  play_outputs(false);
  bound_.context.doorbell.ring();
  const bool moved = engine_.step();
  play_outputs(true);
  careful_ &= moved;
  survey();
  return moved;
}

}  // namespace weir::host
