// Firing one node by itself, from the counts of its queues.
#include "scheduler/run/part.hpp"

namespace weir::run {
namespace {

/// Whole vectors, so that the next call starts aligned.
constexpr int batch_multiple = 64;
/// Firings after which a box that only peeks at its input is taken to have forgotten `consume`.
constexpr int64 most_firings_unconsumed = 1 << 16;
/// A larger box is copied only when the copy is likely to be needed.
constexpr int small_box_bytes = 512;
/// A last firing, or steering, can keep a box from a call.
constexpr bool can_be_held = has(Ability::limits) || has(Ability::host);

int tokens_moved(const Port& port, Flow flow, int firings) {
  return flow == Flow::fixed ? firings * port.rate : port.call.moved;
}

void forget_call(const Port& port) { port.call.moved = port.call.amount = port.call.cursor = 0; }

void show(const Port& port, byte* data, int tokens) {
  forget_call(port);
  port.call.held = tokens;
  port.call.data = data;
}

}  // namespace

int Part::firings_allowed(int node, int most) {
  if (!can_be_held) return most;
  const NodeSpec& spec = tables_.nodes[node];
  int64 last = spec.last_firing;
  if (spec.steered && steering != nullptr) last = min(steering->allow(node), last);
  return static_cast<int>(min<int64>(last - spec.box->position(), most));
}

Part::Turn Part::fire(int node, bool eager) {
  const NodeSpec& spec = tables_.nodes[node];
  NodeState& own = tables_.node_states[node];
  Call call{node, spec, firings_allowed(node, hint(node))};
  if (can_be_held && call.firings == 0) {
    if (is_spent(spec)) {
      finish(node);
      return Turn::moved;
    }
    own.status = Status::awaiting;
    return Turn::blocked;
  }
  if (throttle(node) > 0) call.firings = min(call.firings, throttle(node));
  if (!weigh_inputs(call)) return own.status >= Status::closing ? Turn::moved : Turn::blocked;
  if (!eager && call.may_grow && call.firings < spec.patience) return Turn::deferred;
  if (!weigh_outputs(call, eager)) return own.status == Status::wants_room ? Turn::blocked : Turn::deferred;

  // Ending on a whole round leaves the loop's inner queues empty, so that it can be entered again.
  if (spec.repeats > 1)
    if (const int beyond = (firings_into_round(node) + call.firings) % spec.repeats; beyond < call.firings)
      call.firings -= beyond;
  bind(call);
  calling_ = &spec;
  if (is_observed()) observer->enter();
  spec.code->apply(spec.box);
  count_calls(node, 1);
  settle(call);
  if (is_observed()) observer->leave({node, node + 1}, 1);
  return own.status != Status::awaiting || call.consumed || call.produced ? Turn::moved : Turn::blocked;
}

/// Lowers the call to what the inputs hold. False if the node waits, or has starved.
bool Part::weigh_inputs(Call& call) {
  NodeState& own = tables_.node_states[call.node];
  int lacking = none;
  for (const int i : call.spec.inputs) {
    const Port& port = *tables_.inputs[i].port;
    const bool nondet = tables_.inputs[i].is_nondet();
    const bool ended = queue_of(i).ended;
    const Index tokens = held(i);
    if (tokens >= tokens_needed(i)) {
      const Index spare = tokens - tables_.inputs[i].lookahead();
      if (nondet || spare >= static_cast<Index>(call.firings) * port.rate) continue;
      call.firings = static_cast<int>(!is_small && port.rate == 1 ? spare : spare / port.rate);
      call.may_grow = !ended;
    } else if (!ended) {
      if (lacking == none) lacking = i;
    } else if (has(Ability::padding) && !nondet && port.pad != Pad::never &&
               tokens > (port.pad == Pad::once ? tokens_seen(i) : 0)) {
      const int queue = tables_.inputs[i].queue;
      // Firings that lack only lookahead go together, or a long window would be zeroed again for each.
      call.firings = port.pad == Pad::once ? 1 : clamp(static_cast<int>(tokens) / port.rate, 1, call.firings);
      const Index zeros = tokens_needed(i) + (call.firings - 1) * port.rate - tokens;
      __builtin_memset(write_at(queue), 0, zeros * tables_.queues[queue].token_bytes);
      call.real = static_cast<int>(tokens);
      call.padded = port.rate;
    } else {
      starve(call.node);
      return false;
    }
  }
  if (lacking == none) return true;
  own.status = Status::wants_tokens;
  own.blocker = lacking;
  return false;
}

/// Lowers the call to the room on the outputs. False if the node waits, or would rather.
bool Part::weigh_outputs(Call& call, bool eager) {
  NodeState& own = tables_.node_states[call.node];
  own.status = Status::ready;
  for (const int q : call.spec.queues) {
    const int rate = tables_.queues[q].port->rate;
    const Index wanted = static_cast<Index>(call.firings) * rate;
    const Index free = room(q, wanted);
    if (free >= wanted) continue;
    call.firings = static_cast<int>(free / rate);
    call.may_grow = true;
    if (call.firings == 0) {
      own.status = Status::wants_room;
      own.blocker = q;
      return false;
    }
  }
  if (eager || !call.may_grow) return true;
  if (call.firings < call.spec.patience) return false;
  if (!is_small && call.firings > 2 * batch_multiple) call.firings -= call.firings % batch_multiple;
  return true;
}

void Part::bind(Call& call) {
  Box& box = *call.spec.box;
  for (const int i : call.spec.inputs) {
    const Port& port = *tables_.inputs[i].port;
    const Index tokens = held(i);
    const Index lookahead = tables_.inputs[i].lookahead();
    Index shown = static_cast<Index>(call.firings) * port.rate;
    if (tables_.inputs[i].is_nondet()) {
      shown = has(Ability::windows) ? max<Index>(tokens - lookahead, 0) : tokens;
      if (!is_small) shown = min<Index>(shown, INT32_MAX / port.call.width);
      if (shown < reader(i).standing) call.was_ready = false;
    }
    show(port, read_at(i), static_cast<int>(shown));
    port.call.ended = queue_of(i).ended && shown + lookahead >= tokens;
  }
  for (const int q : call.spec.queues)
    show(*tables_.queues[q].port, write_at(q), call.firings * tables_.queues[q].port->rate);
  box.granularity = call.firings;
  box.queues_ready = call.was_ready;
  box.weir_call.signals = 0;
  box.weir_call.unmet = 0;
  if (!call.spec.watched) return;
  const int bytes = call.spec.code->bytes;
  call.saved = call.spec.has_static || bytes <= small_box_bytes || !state(call.node).consumed;
  if (call.saved) __builtin_memcpy(tables_.snapshot, &box, bytes);
  for (const int i : call.spec.inputs) {
    if (!reader(i).preset) continue;
    PortCall& port = tables_.inputs[i].port->call;
    port.amount = reader(i).standing;
    box.weir_call.unmet += static_cast<int>(port.amount > port.held);
  }
}

void Part::settle(Call& call) {
  const NodeSpec& spec = call.spec;
  const BoxCall said = spec.box->weir_call;
  NodeState& own = tables_.node_states[call.node];
  if ((said.signals & BoxCall::failed) != 0 || !check_moves(call)) {
    failed_ = true;
    return finish(call.node);
  }
  own.consumed = call.consumed;
  const bool finished = (said.signals & BoxCall::finished) != 0;
  const bool awaiting = (said.signals & BoxCall::awaiting) != 0;
  const bool suspended = (said.signals & BoxCall::suspended) != 0;
  const bool set_amount = (said.signals & BoxCall::set_amount) != 0;
  const bool unmet =
      set_amount || !has(Ability::waiting) ? said.unmet != 0 : !call.was_ready && !call.consumed && !call.produced;
  if ((has(Ability::waiting) && suspended) || (has(Ability::amounts) && unmet)) {
    if (!finished) return wait(call, suspended);
    if (!spec.has_static) advance(call, 0);
    return finish(call.node);
  }

  const int firings = (said.signals & BoxCall::cut) != 0 ? said.done : call.firings;
  if (has(Ability::waiting)) keep_amounts(call);
  for (const int i : spec.inputs) {
    tables_.reader_states[i].wanted = 0;
    call.consumed |= tables_.inputs[i].flow == Flow::fixed && firings > 0;
  }
  for (const int q : spec.queues) call.produced |= tables_.queues[q].flow == Flow::fixed && firings > 0;
  const bool moved = call.consumed || call.produced;
  if (has(Ability::waiting) && !moved && !finished && !awaiting && unchanged(call)) return wait(call, true);

  int peeked = none;
  bool ever_consumed = call.consumed;
  for (const int i : spec.inputs) {
    if (held(i) > 0) peeked = i;
    ever_consumed |= reader(i).ever_consumed;
  }
  advance(call, moved || !awaiting ? firings : 0);
  if (has(Ability::suspicion) && !ever_consumed && peeked != none && !awaiting && forgot_to_consume(call)) {
    blame({Fault::Kind::never_consumes, call.node, peeked});
    return finish(call.node);
  }
  if (call.firings == own.hint) own.hint = static_cast<Count>(min<int64>(2LL * own.hint, spec.granularity));
  own.status = awaiting ? Status::awaiting : Status::ready;
  if (finished || is_spent(spec)) finish(call.node);
}

/// Of a box that holds tokens and has never consumed. One that produces as its members change may yet move on.
bool Part::forgot_to_consume(const Call& call) const {
  if (call.spec.box->position() <= most_firings_unconsumed) return false;
  if (unchanged(call)) return true;
  if (!has(Ability::host)) return false;
  if (state(call.node).calls == most_firings_unconsumed && call.produced)
    call.spec.box->note("has been called 65536 times and has consumed nothing; reading removes no token: call consume");
  return state(call.node).calls > 16 * most_firings_unconsumed && !call.produced;
}

/// Notes whether the box moved tokens of its own accord. False if it moved more than there were.
bool Part::check_moves(Call& call) {
  const auto within = [&](Fault::Kind kind, int port, int asked, int allowed) {
    if (!has(Ability::suspicion) || (asked >= 0 && asked <= allowed)) return true;
    blame({kind, call.node, port, asked, allowed});
    return false;
  };
  for (const int i : call.spec.inputs) {
    const PortCall& port = tables_.inputs[i].port->call;
    if (port.moved == 0) continue;
    if (!within(Fault::Kind::bad_consume, i, port.moved, port.held)) return false;
    call.consumed = true;
  }
  for (const int q : call.spec.queues) {
    const PortCall& port = tables_.queues[q].port->call;
    if (port.moved == 0) continue;
    if (!within(Fault::Kind::bad_produce, q, port.moved, port.held)) return false;
    call.produced = true;
  }
  const BoxCall& said = call.spec.box->weir_call;
  return (said.signals & BoxCall::cut) == 0 || within(Fault::Kind::bad_cut, 0, said.done, call.firings);
}

/// Whether the box's own members are as they were before the call. Clears what the call said on its ports.
bool Part::unchanged(const Call& call) const {
  if (!call.saved) return false;
  for (const int i : call.spec.inputs) forget_call(*tables_.inputs[i].port);
  for (const int q : call.spec.queues) forget_call(*tables_.queues[q].port);
  constexpr std::size_t shared_words = sizeof(Box);
  const auto* now = reinterpret_cast<const byte*>(call.spec.box);
  return __builtin_memcmp(now + shared_words, tables_.snapshot + shared_words, call.spec.code->bytes - shared_words) ==
         0;
}

void Part::wait(Call& call, bool suspended) {
  const NodeSpec& spec = call.spec;
  NodeState& own = tables_.node_states[call.node];
  const bool moved = call.consumed || call.produced;
  if (has(Ability::suspicion) && spec.has_static && (moved || (spec.watched && !spec.restorable))) {
    blame({moved ? Fault::Kind::moved_and_waited : Fault::Kind::cannot_restore, call.node});
    return finish(call.node);
  }

  const bool set_amount = (spec.box->weir_call.signals & BoxCall::set_amount) != 0;
  // A box that waits with cut_short(0) has said that a smaller call would wait too.
  const bool at_any_size = (spec.box->weir_call.signals & BoxCall::cut) != 0 && spec.box->weir_call.done == 0;
  const bool only_a_hint = has(Ability::waiting) && call.firings > 1 && !at_any_size;
  bool all_ended = true;
  for (const int i : spec.inputs) {
    const PortCall& port = tables_.inputs[i].port->call;
    Reader& each = tables_.reader_states[i];
    const int amount = max((set_amount || !has(Ability::waiting) ? port.amount : Count{each.standing}) - port.moved, 0);
    each.wanted = only_a_hint || suspended ? 0 : amount;
    all_ended &= queue_of(i).ended;
  }
  if (!spec.has_static) keep_amounts(call);
  own.status = Status::ready;
  if (!has(Ability::waiting)) return;
  if (!at_any_size) own.hint = max(call.firings / 2, 1);
  if (moved) advance(call, call.firings);
  else if (spec.has_static && spec.watched) __builtin_memcpy(spec.box, tables_.snapshot, spec.code->bytes);

  if (only_a_hint || !suspended) return;
  // After moving tokens it may have fed itself, or have more to do with what it holds.
  if (moved) return;
  own.status = Status::suspended;
  if (!all_ended) return;
  if (has(Ability::host) && (spec.box->weir_call.signals & BoxCall::suspended) == 0) {
    bool holds_tokens = false;
    bool ever_consumed = false;
    for (const int i : spec.inputs) {
      holds_tokens |= held(i) > 0;
      ever_consumed |= reader(i).ever_consumed;
    }
    if (holds_tokens && !ever_consumed)
      spec.box->note("never consumed from its input; reading removes no token: call consume");
  }
  starve(call.node);
}

/// The amounts that the call set stand for the next.
void Part::keep_amounts(const Call& call) {
  if ((call.spec.box->weir_call.signals & BoxCall::set_amount) == 0) return;
  for (const int i : call.spec.inputs) {
    Reader& each = tables_.reader_states[i];
    const int amount = tables_.inputs[i].port->call.amount;
    each.preset = each.preset && amount == each.standing;
    each.standing = amount;
  }
}

/// Makes the call's moves take effect.
void Part::advance(const Call& call, int firings) {
  for (const int i : call.spec.inputs) {
    const int tokens = tokens_moved(*tables_.inputs[i].port, tables_.inputs[i].flow, firings);
    if (tokens > 0) tables_.reader_states[i].ever_consumed = true;
    release(i, tokens);
  }
  for (const int q : call.spec.queues) {
    const QueueSpec& queue = tables_.queues[q];
    int tokens = tokens_moved(*queue.port, queue.flow, firings);
    if (call.real < call.padded && queue.flow == Flow::fixed)
      tokens = static_cast<int>(divide_up<int64>(static_cast<int64>(tokens) * call.real, call.padded));
    commit(q, tokens);
  }
  call.spec.box->weir_call.position += firings;
}

void Part::blame(const Fault& fault) {
  if (!failed_) fault_ = fault;
  failed_ = true;
}

}  // namespace weir::run
