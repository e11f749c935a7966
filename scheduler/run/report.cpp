// What each node of a part waits for.
#include "scheduler/run/part.hpp"

namespace weir::run {

void Part::report(Wait* waits, int base) const {
  for (int node = 0; node < tables_.nodes.size(); ++node) {
    const NodeSpec& spec = tables_.nodes[node];
    const NodeState& own = state(node);
    Wait& wait = waits[node] = {.closing = own.status == Status::closing};
    if (spec.is_bridge) {
      wait.count = static_cast<const BridgeEnd*>(spec.box)->count;
      wait.drained = static_cast<const BridgeEnd*>(spec.box)->drained;
    }
    for (const int i : spec.inputs) wait.holds_tokens |= reader(i).fate == Fate::open && held(i) > 0;

    if (own.status == Status::finished) {
      wait.kind = Wait::Kind::finished;
    } else if (is_marked(node)) {
      wait.kind = Wait::Kind::running;
    } else if (own.status == Status::awaiting) {
      wait.kind = spec.is_bridge ? Wait::Kind::peer : spec.awaits_workers ? Wait::Kind::running : Wait::Kind::outside;
    } else if (own.status == Status::suspended) {
      wait.kind = Wait::Kind::any_input;
      wait.port = spec.inputs.first;
      wait.held = held(wait.port);
    } else if (const int input = held_up_at(node); input != none) {
      const bool for_room = own.status == Status::wants_room;
      wait.kind = for_room ? Wait::Kind::room : Wait::Kind::tokens;
      wait.port = input;
      wait.on = base + waits_for(node);
      wait.held =
          for_room ? capacity(own.blocker) * tables_.queues[own.blocker].token_bytes : max<Index>(held(input), 0);
      wait.needed = for_room ? 0 : tokens_needed(input);
    }
  }
}

int Part::held_up_at(int node) const {
  const NodeState& own = state(node);
  if (is_marked(node)) return none;
  if (own.status == Status::wants_tokens || own.status == Status::closing) return own.blocker;
  if (own.status != Status::wants_room) return none;
  int slowest = tables_.readers[tables_.queues[own.blocker].readers.first];
  oldest(own.blocker, &slowest);
  return slowest;
}

/// The node that must fire before this one can, or `none`.
int Part::waits_for(int node) const {
  const int input = held_up_at(node);
  if (input == none) return none;
  const InputSpec& spec = tables_.inputs[input];
  return state(node).status == Status::wants_room ? spec.node : tables_.queues[spec.queue].node;
}

int Part::stalled_writer() const {
  for (int node = tables_.nodes.size(); node-- > 0;) {
    if (state(node).status != Status::wants_room) continue;
    int other = node;
    for (int hops = tables_.nodes.size(); hops > 0 && (other = waits_for(other)) != none; --hops)
      if (other == node) return node;
  }
  return none;
}

bool Part::has_open_sink() const {
  for (int node = 0; node < tables_.nodes.size(); ++node)
    if (tables_.nodes[node].queues.size() == 0 && state(node).status < Status::closing) return true;
  return false;
}

}  // namespace weir::run
