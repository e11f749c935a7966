// Starting a part, and whose turn it is.
#include "scheduler/run/part.hpp"

namespace weir::run {

void Part::rewind(bool queues_can_grow) {
  for (int q = 0; q < tables_.queues.size(); ++q) {
    const QueueSpec& spec = tables_.queues[q];
    Queue& queue = tables_.queue_states[q];
    if (queue.data == nullptr) queue = {.data = spec.memory, .capacity = spec.capacity};
    queue.write = has(Ability::windows) ? spec.lead + spec.port->initial : 0;
    queue.ended = false;
    queue.tight = !queues_can_grow;
    if (has(Ability::windows)) __builtin_memset(address(q, 0), 0, Index{queue.write} * spec.token_bytes);
  }
  for (int i = 0; i < tables_.inputs.size(); ++i) {
    const InputSpec& input = tables_.inputs[i];
    tables_.reader_states[i] = {.read = static_cast<Place>(tables_.queues[input.queue].lead - input.delay)};
  }
  for (int node = 0; node < tables_.nodes.size(); ++node) {
    const NodeSpec& spec = tables_.nodes[node];
    tables_.node_states[node] = {.calls = state(node).calls, .hint = spec.granularity};
    if (has_box(spec)) spec.box->weir_call = {.context = context_, .node = static_cast<Count>(node)};
    mark(node);
  }
  unfinished_ = tables_.nodes.size();
  failed_ = false;
  fault_ = Fault();
}

bool Part::start(Stage stage) {
  for (int node = 0; node < tables_.nodes.size(); ++node) {
    const NodeSpec& spec = tables_.nodes[node];
    const Stage own = spec.inputs.size() == 0 ? Stage::sources : spec.queues.size() == 0 ? Stage::sinks : Stage::middle;
    if (own != stage) continue;
    tables_.node_states[node].status = Status::ready;
    if (!has_box(spec)) continue;
    if (has(Ability::windows))
      for (const int q : spec.queues) tables_.queues[q].port->call.data = address(q, tables_.queues[q].lead);
    if (!call_hook(node, spec.code->reset)) return false;
    for (const int i : spec.inputs) {
      Reader& each = tables_.reader_states[i];
      each.standing = tables_.inputs[i].port->call.amount;
      each.preset = each.standing > 0;
    }
    if ((spec.box->weir_call.signals & BoxCall::finished) != 0) finish(node);
  }
  return true;
}

bool Part::call_hook(int node, BoxCode::Hook hook) {
  if (hook == nullptr) return true;
  calling_ = &tables_.nodes[node];
  calling_->box->weir_call.signals = 0;
  hook(calling_->box);
  const bool went_well = (calling_->box->weir_call.signals & BoxCall::failed) == 0;
  failed_ |= !went_well;
  return went_well;
}

bool Part::step(bool hurry) {
  if (context_->doorbell.answer())
    for (int node = 0; node < tables_.nodes.size(); ++node)
      if (state(node).status == Status::awaiting) mark(node);
  // A stream that is always busy must not hold back another's small batches for ever.
  const bool overdue = ++steps_ % 64 == 0;
  const Range all{0, tables_.nodes.size()};
  return (!hurry && !overdue && sweep(all, false)) || sweep(all, true);
}

bool Part::sweep(Range nodes, bool eager) {
  bool moved = false;
  int tried_loop = none;
  for (int node = nodes.first; node < nodes.last; ++node) {
    const Marks marks = marks_from(node);
    if (marks == 0) {
      node |= marks_in_word - 1;
      continue;
    }
    if (marks_in_word > 1) node += __builtin_ctz(marks);
    if (node >= nodes.last) break;
    const NodeSpec& spec = tables_.nodes[node];
    if (spec.loop != none) {
      const LoopSpec& loop = tables_.loops[spec.loop];
      if (spec.loop != tried_loop && run_loop(loop, eager) == Turn::moved) {
        moved = true;
        node = loop.nodes.last - 1;
        continue;
      }
      tried_loop = spec.loop;
      // Fired alone it would fill the loop's inner queues, and keep the loop from being entered.
      if (spec.leads_loop && !eager && firings_into_round(node) == 0) continue;
    }
    unmark(node);
    const Turn turn = take_turn(node, eager);
    if (turn != Turn::blocked) mark(node);
    moved |= turn == Turn::moved;
  }
  return moved;
}

Part::Turn Part::take_turn(int node, bool eager) {
  const NodeSpec& spec = tables_.nodes[node];
  const Status status = state(node).status;
  if (status == Status::finished || !has_box(spec)) return Turn::blocked;
  if (status == Status::closing) return judge_inputs(node) ? Turn::moved : Turn::blocked;
  if (is_unread(node)) {
    finish(node);
    return Turn::moved;
  }
  if (!has(Ability::waiting)) return fire(node, eager);
  if (status == Status::suspended) return Turn::blocked;

  // A box that takes small bites keeps its turn for about a batch.
  Turn turn = Turn::moved;
  int64 taken = 0;
  for (bool first = true; taken < (throttle(node) > 0 ? throttle(node) : spec.granularity); first = false) {
    const int64 before = spec.box->position();
    const int64 began = throttle(node) > 0 ? context_->nanoseconds() : 0;
    const Turn latest = fire(node, eager);
    if (first) turn = latest;
    if (latest != Turn::moved || state(node).status != Status::ready) break;
    const int firings = static_cast<int>(spec.box->position() - before);
    const int done = !spec.has_static ? bite(spec) : firings;
    taken += max(done, 1);
    if (throttle(node) > 0 && firings > 0)
      throttles[node].learn(done, context_->nanoseconds() - began, spec.granularity);
  }
  return turn;
}

/// The firings that the last call really did, where no static port says so.
int Part::bite(const NodeSpec& spec) const {
  int most = 0;
  const auto count = [&](const Port& port) { most = max(most, divide_up<int>(port.call.moved, port.rate)); };
  for (const int i : spec.inputs) count(*tables_.inputs[i].port);
  for (const int q : spec.queues) count(*tables_.queues[q].port);
  return most > 0 ? most : spec.box->granularity;
}

void Part::flush() {
  if (!has(Ability::flushing)) return;
  for (int node = 0; node < tables_.nodes.size(); ++node) {
    const NodeSpec& spec = tables_.nodes[node];
    if (!has_box(spec) || state(node).status >= Status::closing) continue;
    if (!call_hook(node, spec.code->flush)) finish(node);
  }
}

}  // namespace weir::run
