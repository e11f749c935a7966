// The fast path: a looped schedule, entered only when it can run to its end.
#include <weir/phase.hpp>

#include "scheduler/run/part.hpp"
#include "scheduler/run/passes.hpp"

namespace weir::run {
namespace {

template <bool Itemised> Progress run_passes(const Passes passes, Range nodes, Observer* observer) {
  for (int pass = 0; pass < passes.count; ++pass, passes.advance())
    for (const int node : nodes) {
      if constexpr (Itemised) observer->enter();
      const bool goes_on = passes.call(node - nodes.first);
      if constexpr (Itemised) observer->leave({node, node + 1}, 1);
      if (!goes_on) return passes.interrupted_in(pass);
    }
  return passes.completed();
}

}  // namespace

Part::Turn Part::run_loop(const LoopSpec& loop, bool eager) {
  Index rounds = loop.rounds;
  const Index total = weigh_loop(loop, rounds);
  if (total == 0 || rounds == 0) return Turn::blocked;
  if (!eager && total < loop.patience) return Turn::deferred;
  rounds = min(rounds, total);

  const NodeSpec* nodes = &tables_.nodes[loop.nodes.first];
  const Span<const Stride> strides{tables_.strides, bind_loop(loop, static_cast<int>(rounds))};
  Progress progress{};
  const bool itemised = is_observed() && (observer->itemise || loop.nodes.contains(observer->singled_out));
  if (itemised) {
    progress = run_passes<true>({nodes, strides, 1, &calling_}, loop.nodes, observer);
  } else {
    if (is_observed()) observer->enter();
    const Passes passes{nodes, strides, static_cast<int>(total / rounds), &calling_};
    progress = loop.code != nullptr ? loop.code(passes) : run_passes<false>(passes, loop.nodes, nullptr);
    if (is_observed()) observer->leave(loop.nodes, progress.passes);
  }

  for (const int node : loop.nodes) {
    const bool went_further = progress.interrupted != nullptr && &tables_.nodes[node] < progress.interrupted;
    const int passes = progress.passes + static_cast<int>(went_further);
    commit_passes(node, passes);
    if (loop.code != nullptr && !itemised && tables_.nodes[node].fused) settle_fused(node, passes);
  }
  if (progress.interrupted != nullptr) {
    // No scratch memory is in use across a box that can signal, so it is settled like any other call.
    const int node = static_cast<int>(progress.interrupted - tables_.nodes.data());
    count_calls(node, 1);
    settle_bound(node);
  }
  for (const int node : loop.nodes) rest_if_hungry(node);
  return Turn::moved;
}

/// Concludes at once what the node's own turn would, so that a loop that has used up its input is not tried again.
void Part::rest_if_hungry(int node) {
  const NodeSpec& spec = tables_.nodes[node];
  NodeState& own = tables_.node_states[node];
  if (own.status >= Status::suspended || spec.inputs.size() != 1 || spec.steered) return;
  const int input = spec.inputs.first;
  const Port& port = *tables_.inputs[input].port;
  if (held(input) >= static_cast<Index>(port.rate) + port.lookahead || queue_of(input).ended || is_spent(spec) ||
      has_finished_nodes())
    return;
  own.status = Status::wants_tokens;
  own.blocker = input;
  unmark(node);
}

void Part::settle_bound(int node) {
  Call call{node, tables_.nodes[node], tables_.nodes[node].box->granularity};
  settle(call);
}

/// The rounds that the queues allow in all. Lowers `rounds` to those that a feedback edge allows in one pass.
Index Part::weigh_loop(const LoopSpec& loop, Index& rounds) {
  Index total = static_cast<Index>(loop.rounds) * loop.passes;
  const auto limit = [](Index& count, int64 tokens, Index each) {
    if (tokens < static_cast<int64>(count) * each) count = static_cast<Index>(max<int64>(tokens, 0)) / each;
  };
  for (const int node : loop.nodes) {
    const NodeSpec& spec = tables_.nodes[node];
    if (state(node).status >= Status::suspended || hint(node) < spec.granularity || is_unread(node)) return 0;
    if (throttle(node) > 0) return 0;
    limit(total, firings_allowed(node, INT32_MAX), spec.repeats);
    for (const int i : spec.inputs) {
      const InputSpec& input = tables_.inputs[i];
      const Index spare = held(i) - input.lookahead();
      const Index each = static_cast<Index>(spec.repeats) * input.port->rate;
      if (input.feed == Feed::outside) limit(total, spare, each);
      else if (input.feed == Feed::later) limit(rounds, spare, each);
      else if (input.in_register && loop.code != nullptr && spare != 0) return 0;
      else if (tables_.queues[input.queue].scratch == none ? spare < 0 : spare != 0) return 0;
    }
    if (total == 0) return 0;
  }
  for (const int node : loop.nodes)
    for (const int q : tables_.nodes[node].queues) {
      if (tables_.queues[q].scratch != none) continue;
      const Index each = static_cast<Index>(tables_.nodes[node].repeats) * tables_.queues[q].port->rate;
      limit(total, room(q, total * each), each);
    }
  return total;
}

int Part::firings_into_round(int node) const {
  const NodeSpec& spec = tables_.nodes[node];
  return spec.repeats == 1 ? 0 : phase_of(spec.box->position(), spec.repeats);
}

/// Points every port at its first pass's tokens. Returns how many move on after each pass.
int Part::bind_loop(const LoopSpec& loop, int rounds) {
  int strides = 0;
  for (const int node : loop.nodes) {
    const NodeSpec& spec = tables_.nodes[node];
    const int firings = rounds * spec.repeats;
    const auto point = [&](Port& port, const QueueSpec& queue, byte* in_queue) {
      port.call.data = queue.scratch == none ? in_queue : tables_.scratch + queue.scratch;
      if (queue.scratch == none)
        tables_.strides[strides++] = {&port, static_cast<Index>(firings) * port.rate * queue.token_bytes};
    };
    for (const int i : spec.inputs) point(*tables_.inputs[i].port, tables_.queues[tables_.inputs[i].queue], read_at(i));
    for (const int q : spec.queues) point(*tables_.queues[q].port, tables_.queues[q], write_at(q));
    spec.box->granularity = firings;
    spec.box->weir_call.signals = 0;
  }
  return strides;
}

void Part::settle_fused(int node, int passes) {
  const Box& box = *tables_.nodes[node].box;
  box.weir_call.position += static_cast<Index>(passes) * box.granularity;
  failed_ |= (box.weir_call.signals & BoxCall::failed) != 0;
  if ((box.weir_call.signals & (BoxCall::failed | BoxCall::finished)) != 0) finish(node);
}

void Part::commit_passes(int node, int passes) {
  const NodeSpec& spec = tables_.nodes[node];
  const Index firings = static_cast<Index>(passes) * spec.box->granularity;
  count_calls(node, passes);
  // Its reason for waiting is out of date, so it is weighed again before any report.
  mark(node);
  for (const int i : spec.inputs)
    if (tables_.queues[tables_.inputs[i].queue].scratch == none) release(i, firings * tables_.inputs[i].port->rate);
  for (const int q : spec.queues)
    if (tables_.queues[q].scratch == none) commit(q, firings * tables_.queues[q].port->rate);
}

}  // namespace weir::run
