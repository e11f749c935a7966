// How nodes finish, and what becomes of the tokens that they never took.
#include "scheduler/run/part.hpp"

namespace weir::run {

Index Part::tokens_needed(int input) const {
  const InputSpec& spec = tables_.inputs[input];
  const Index tokens = spec.is_nondet() ? reader(input).wanted : spec.port->rate;
  return tokens == 0 ? 0 : tokens + spec.lookahead();
}

/// The tokens that the last firing looked at and did not consume.
Index Part::tokens_seen(int input) const {
  const InputSpec& spec = tables_.inputs[input];
  return tables_.nodes[spec.node].box->position() > 0 ? max(spec.lookahead(), 0) : 0;
}

bool Part::is_unread(int node) const {
  const Range queues = tables_.nodes[node].queues;
  for (const int q : queues)
    for (const int r : tables_.queues[q].readers)
      if (reader(tables_.readers[r]).fate == Fate::open) return false;
  return queues.size() > 0;
}

void Part::end_outputs(int node) {
  const NodeSpec& spec = tables_.nodes[node];
  const Status before = state(node).status;
  tables_.node_states[node].status = Status::closing;
  for (const int q : spec.queues) {
    tables_.queue_states[q].ended = true;
    wake_readers(q);
    // A box that waits for an amount is asked again, since it may want less once it sees the end.
    for (const int r : tables_.queues[q].readers)
      if (const int waiter = tables_.inputs[tables_.readers[r]].node;
          tables_.nodes[waiter].watched && state(waiter).status < Status::closing)
        for (const int i : tables_.nodes[waiter].inputs) tables_.reader_states[i].wanted = 0;
  }
  if (has_box(spec) && before != Status::unstarted) call_hook(node, spec.code->finish);
}

void Part::close(int input, Fate fate) {
  tables_.reader_states[input].fate = fate;
  mark(tables_.queues[tables_.inputs[input].queue].node);
}

void Part::finish(int node) {
  if (state(node).status == Status::finished) return;
  if (state(node).status != Status::closing) end_outputs(node);
  for (const int i : tables_.nodes[node].inputs) {
    // Only on a nondet input can a box have waited to see the end; elsewhere it is chance that it got that far.
    const bool saw_end = tables_.inputs[i].is_nondet() && queue_of(i).ended && held(i) <= 0;
    if (reader(i).fate == Fate::open) close(i, saw_end ? Fate::used_up : Fate::dropped);
  }
  tables_.node_states[node].status = Status::finished;
  --unfinished_;
}

void Part::starve(int node) {
  // To a box that suspended, whatever it holds was too little.
  if (has(Ability::waiting) && state(node).status == Status::suspended)
    for (const int i : tables_.nodes[node].inputs)
      tables_.reader_states[i].wanted = is_small ? UINT16_MAX : INT32_MAX / 2;
  end_outputs(node);
  if (has(Ability::windows))
    for (const int i : tables_.nodes[node].inputs) tables_.inputs[i].port->call.moved = 0;
  judge_inputs(node);
}

/// Closes each input once it is certain whether it ends too short for a firing or had more to give, so that the
/// verdict does not depend on how far its writer had got. True if it closed any, or made room.
bool Part::judge_inputs(int node) {
  bool moved = false;
  int undecided = none;
  for (const int i : tables_.nodes[node].inputs) {
    if (reader(i).fate != Fate::open) continue;
    const InputSpec& input = tables_.inputs[i];
    Count& passed_over = input.port->call.moved;
    const Index tokens = held(i) + (has(Ability::windows) ? passed_over : 0);
    const bool too_few = tokens < tokens_needed(i);
    const Index surplus = tokens - tokens_seen(i) - input.forgiven;
    if (!input.finite && !(too_few && queue_of(i).ended)) close(i, Fate::dropped);
    else if (!too_few && surplus > 0) close(i, Fate::cut_short);
    else if (queue_of(i).ended) close(i, surplus > 0 ? Fate::left_over : Fate::used_up);
    else undecided = i;
    if (reader(i).fate == Fate::left_over) tables_.reader_states[i].wanted = static_cast<int>(surplus);
    moved |= undecided != i;
    // A queue that cannot grow may have no room for all that delays added, so those are counted and let go.
    if (has(Ability::windows) && undecided == i && !too_few && queue_of(i).tight && held(i) > 0) {
      passed_over = static_cast<Count>(tokens);
      release(i, held(i));
      moved = true;
    }
  }
  if (undecided == none) finish(node);
  else tables_.node_states[node].blocker = undecided;
  return moved;
}

}  // namespace weir::run
