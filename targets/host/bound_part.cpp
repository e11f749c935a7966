#include "targets/host/bound_part.hpp"

#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "scheduler/run/channel.hpp"
#include "targets/host/messages.hpp"
#include "targets/host/processor.hpp"

namespace weir::host {
namespace {

template <class T> Span<const T> span_of(const std::vector<T>& items) {
  return {items.data(), static_cast<int>(items.size())};
}

/// Whole cache lines, and one more for a kernel's last load.
int64 padded(int64 bytes) { return round_up<int64>(bytes, 64) + 64; }

}  // namespace

BoundPart::BoundPart(const Graph& graph, const plan::PartPlan& plan, const BridgeMaker& make_bridge, Listener& listener)
    : context{.owner = this, .hear = hear, .nanoseconds = nanoseconds},
      samples(plan.nodes.size()),
      plan_(plan),
      listener_(listener),
      boxes_(plan.nodes.size()),
      nodes_(plan.nodes),
      inputs_(plan.inputs),
      queues_(plan.queues),
      node_states_(nodes_.size()),
      reader_states_(inputs_.size()),
      queue_states_(queues_.size()),
      marks_(run::mark_words(static_cast<int>(nodes_.size()))),
      strides_(plan.strides),
      reasons_(nodes_.size()),
      grown_(queues_.size()) {
  int64 snapshot_bytes = 0;
  for (const int node : plan.network.all()) {
    bind_node(node, graph, make_bridge);
    if (nodes_[node].watched) snapshot_bytes = max<int64>(snapshot_bytes, nodes_[node].code->bytes);
  }
  int64 bytes = padded(plan.scratch_bytes) + padded(snapshot_bytes);
  for (int q = 0; q < std::ssize(queues_); ++q) bytes += padded(plan.queue_bytes(q));
  memory_ = allocate_zeros(bytes);
  byte* next = memory_.get();
  const auto take = [&](int64 size) { return std::exchange(next, next + padded(size)); };
  tables_ = {.nodes = span_of(nodes_),
             .inputs = span_of(inputs_),
             .queues = span_of(queues_),
             .readers = plan.readers.data(),
             .loops = plan.loops.data(),
             .node_states = node_states_.data(),
             .reader_states = reader_states_.data(),
             .queue_states = queue_states_.data(),
             .marks = marks_.data(),
             .strides = strides_.data(),
             .scratch = take(plan.scratch_bytes),
             .snapshot = take(snapshot_bytes)};
  for (int q = 0; q < std::ssize(queues_); ++q) queues_[q].memory = take(plan.queue_bytes(q));
  part_.rewind(true);
}

void BoundPart::bind_node(int node, const Graph& graph, const BridgeMaker& make_bridge) {
  const plan::Actor& actor = plan_.network.actors[node];
  run::NodeSpec& spec = nodes_[node];
  std::vector<Port*> inputs{&played_port_};
  std::vector<Port*> outputs{&played_port_};
  if (actor.kind != plan::Actor::Kind::outside) {
    BoxInstance& box = boxes_[node] =
        actor.kind == plan::Actor::Kind::box ? graph.nodes[actor.origin].box.clone() : make_bridge(actor);
    spec.box = &box.box();
    spec.code = box.type().code;
    inputs = box.ports(Member::Role::input);
    outputs = box.ports(Member::Role::output);
  }
  for (const int i : spec.inputs) inputs_[i].port = inputs[i - spec.inputs.first];
  for (const int q : spec.queues) queues_[q].port = outputs[q - spec.queues.first];
  if (actor.kind == plan::Actor::Kind::box) return;
  for (const int i : spec.inputs) {
    inputs_[i].port->history = plan_.inlet(i).options.history;
    inputs_[i].port->call.width = queues_[inputs_[i].queue].token_bytes;
  }
  for (const int q : spec.queues) queues_[q].port->call.width = queues_[q].token_bytes;
}

void BoundPart::hear(Context& context, int node, Speech speech, const char* text) {
  auto& self = *static_cast<BoundPart*>(context.owner);
  if (text == nullptr) text = "";
  if (speech == Speech::reason) std::strncpy(self.reasons_[node].data(), text, self.reasons_[node].size() - 1);
  else if (speech == Speech::note) self.listener_.note(fmt::format("{}: {}", self.name(node), text));
  else self.listener_.fail(fmt::format("{}: {}", self.name(node), text));
}

void BoundPart::fail_with_exception() {
  const int node = part_.last_called();
  try {
    throw;
  } catch (const std::exception& error) {
    hear(context, node, Speech::failure, error.what());
  } catch (...) {
    hear(context, node, Speech::failure, "threw something that is not a std::exception");
  }
  finish(node);
}

void BoundPart::finish(int node) {
  guarded([node](run::Part& part) { return part.finish(node), true; });
}

void BoundPart::flush() {
  guarded([](run::Part& part) { return part.flush(), true; });
}

void BoundPart::stop() {
  for (const int node : plan_.network.all()) {
    if (!nodes_[node].is_source) continue;
    if (!plan_.network.actors[node].is_port()) {
      finish(node);
      continue;
    }
    nodes_[node].last_firing = position(node) + static_cast<run::receive*>(nodes_[node].box)->channel->held();
    part_.mark(node);
  }
}

void BoundPart::halt() {
  for (const int node : plan_.network.all()) finish(node);
}

void BoundPart::tell_fault() {
  fault_told_ = true;
  if (part_.fault().kind != run::Fault::Kind::no_fault) listener_.fail(describe_fault(plan_, part_.fault()));
}

void BoundPart::measure_peaks() {
  peaks.resize(queues_.size());
  part_.peaks = peaks.data();
}

void BoundPart::throttle_unknown_costs(const Graph& graph) {
  for (const int node : plan_.network.all()) {
    const plan::Actor& actor = plan_.network.actors[node];
    if (actor.kind != plan::Actor::Kind::box || actor.conduct.cost > 0 || actor.conduct.batch > 0 ||
        !graph.headers.contains(graph.nodes[actor.origin].kind) ||
        nodes_[node].granularity <= run::Throttle::first_limit)
      continue;
    throttles_.resize(nodes_.size());
    throttles_[node].limit = run::Throttle::first_limit;
    part_.throttles = throttles_.data();
  }
}

int64 BoundPart::grow(int queue, int64 allowed) {
  const run::QueueSpec& spec = queues_[queue];
  const int64 capacity = queue_states_[queue].capacity;
  const int64 added = min(capacity, allowed / spec.token_bytes);
  if (added <= 0) return 0;
  auto memory = allocate_zeros((capacity + added + spec.spare) * spec.token_bytes);
  part_.move_queue(queue, memory.get(), capacity + added);
  grown_[queue] = std::move(memory);
  return added * spec.token_bytes;
}

}  // namespace weir::host
