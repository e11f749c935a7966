#include "scheduler/plan/loops.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "scheduler/plan/granularity.hpp"
#include "scheduler/plan/load.hpp"
#include "scheduler/plan/regions.hpp"

namespace weir::plan {
namespace {

/// A loop's turn is at most this many batches, and about this many nanoseconds.
constexpr int batches_in_turn = 8;
constexpr double turn_nanoseconds = 50e3;
constexpr int pass_bytes = 8 << 10;
constexpr int64 most_repeats = 1 << 16;

bool can_loop(const Actor& actor) { return actor.kind == Actor::Kind::box && actor.is_static(); }

bool in_step(const Network& network, const Inlet& inlet) {
  return inlet.options.rate == network.outlet(inlet.from).options.rate;
}

bool keeps_nothing(const Inlet& inlet) { return inlet.options.history == 0 && inlet.options.lookahead == 0; }

/// The end of the cycle that starts here, if it can be looped whole.
int end_of_cycle(const Network& network, int first, bool& loops) {
  int last = first;
  for (loops = true; last < network.size() && network.actors[last].cycle == network.actors[first].cycle; ++last)
    loops &= can_loop(network.actors[last]);
  return last;
}

/// A change of rate joins a stretch only if it keeps nothing back, and one round still fits every actor's batch.
int end_of_stretch(const Network& network, int first) {
  long double fewest = network.actors[first].repetitions;
  long double periods = INFINITY;
  int last = first;
  for (; last < network.size(); ++last) {
    const Actor& actor = network.actors[last];
    if (!can_loop(actor) || !actor.independent || actor.cycle != none) break;
    const auto inner = [&](const Inlet& inlet) { return inlet.from.node >= first; };
    const auto suits = [&](const Inlet& inlet) {
      return !inner(inlet) || in_step(network, inlet) || keeps_nothing(inlet);
    };
    if ((last > first && std::ranges::none_of(actor.inputs, inner)) || !std::ranges::all_of(actor.inputs, suits)) break;
    const bool divides = std::fmod(std::max(fewest, actor.repetitions), std::min(fewest, actor.repetitions)) == 0;
    fewest = std::min(fewest, actor.repetitions);
    periods = std::min(periods, (actor.granularity + 0.5L) / actor.repetitions);
    if (!divides || periods * fewest < 1) break;
  }
  return std::max(last, first + 1);
}

/// A chain of `Each` boxes from one with state to the last that has any. Fused, their recurrences overlap.
int end_of_recurrences(const Network& network, int first) {
  int last = first + 1;
  for (int a = first; a < network.size(); ++a) {
    const Actor& actor = network.actors[a];
    const auto follows = [&](const Inlet& inlet) { return inlet.from.node == a - 1 && in_step(network, inlet); };
    if (!can_loop(actor) || !actor.per_token || actor.cycle != none) break;
    if (a > first && (actor.inputs.size() != 1 || !follows(actor.inputs[0]))) break;
    if (!actor.independent) last = a + 1;
  }
  return last;
}

/// A pass is smaller than a batch, so that its buffers and tables stay in the first-level cache.
int64 rounds_in_cache(const Network& network, run::Range nodes, const std::vector<int64>& repeats) {
  int64 widest = 1;
  int64 wanted = 1;
  for (const int a : nodes) {
    widest = std::max(widest, repeats[a] * widest_port(network, network.actors[a]));
    wanted = std::max(wanted, divide_up<int64>(network.actors[a].conduct.batch, repeats[a]));
  }
  return std::max<int64>(firings_in(pass_bytes, widest), wanted);
}

void add_loop(PartPlan& part, run::Range nodes, const std::vector<int64>& repeats) {
  int64 rounds = INT32_MAX;
  int64 batch = INT32_MAX;
  double round_cost = 0;
  for (const int a : nodes) {
    const Actor& actor = part.network.actors[a];
    if (repeats[a] > most_repeats) return;
    rounds = std::min(rounds, actor.granularity / repeats[a]);
    batch = std::min(batch, actor.batch / repeats[a]);
    round_cost += actor.cost * static_cast<double>(repeats[a]);
  }
  if (rounds == 0) return;
  const bool is_cycle = part.network.actors[nodes.first].cycle != none;
  // A box that is slow in small batches is better left to gather its own.
  for (const int a : nodes)
    if (!is_cycle && part.network.actors[a].batch > 4 * batch && part.network.actors[a].conduct.batch > 2 * batch)
      return;

  if (!is_cycle) rounds = std::min(rounds, rounds_in_cache(part.network, nodes, repeats));

  const double batches =
      std::clamp<double>(turn_nanoseconds / (round_cost * static_cast<double>(batch)), 1, batches_in_turn);
  part.loops.push_back({nodes, static_cast<int>(rounds),
                        static_cast<int>(batches) * static_cast<int>(divide_up(batch, rounds)),
                        is_cycle ? 1 : static_cast<int>(std::max<int64>(rounds / 2, 1))});
  for (const int a : nodes) {
    run::NodeSpec& node = part.nodes[a];
    node.loop = static_cast<int>(part.loops.size()) - 1;
    node.repeats = static_cast<int>(repeats[a]);
    node.granularity = part.network.actors[a].granularity = static_cast<int>(rounds * repeats[a]);
    part.network.actors[a].batch = static_cast<int>(batch * repeats[a]);
    node.leads_loop = true;
    for (const int i : node.inputs) {
      const int writer = part.queues[part.inputs[i].queue].node;
      if (nodes.contains(writer)) part.inputs[i].feed = writer < a ? run::Feed::earlier : run::Feed::later;
      node.leads_loop &= part.inputs[i].feed != run::Feed::earlier;
    }
  }
}

/// The last node to read this queue, if it is empty after each pass; else `none`.
int last_reader_in_pass(const PartPlan& part, int q, int next_with_state) {
  const run::QueueSpec& queue = part.queues[q];
  int last = none;
  for (const int r : queue.readers) {
    const run::InputSpec& input = part.inputs[part.readers[r]];
    const Inlet& inlet = part.inlet(part.readers[r]);
    if (input.feed != run::Feed::earlier || !keeps_nothing(inlet) || part.network.initial_tokens(inlet) != 0)
      return none;
    last = std::max(last, input.node);
  }
  // A box with state may end or cut a pass short, and what is in scratch memory then would be lost.
  return next_with_state <= last ? none : last;
}

struct Scratch {
  int offset;
  int bytes;
  int busy_until;
};

/// The buffers of one loop. Each step is logarithmic, since a family may keep tens of thousands busy at once.
class ScratchPool {
 public:
  int used() const { return used_; }
  Scratch& at(int offset) { return *std::ranges::lower_bound(buffers_, offset, {}, &Scratch::offset); }

  /// The smallest that fits and was last read before node `now`, which never goes back; or else a new one.
  Scratch& take(int bytes, int now) {
    for (; !busy_.empty() && busy_.begin()->first < now; busy_.erase(busy_.begin()))
      free_.emplace(at(busy_.begin()->second).bytes, busy_.begin()->second);
    if (const auto fit = free_.lower_bound({bytes, 0}); fit != free_.end())
      return at(free_.extract(fit).value().second);
    used_ += round_up(bytes, 64);
    return buffers_.emplace_back(Scratch{used_ - round_up(bytes, 64), bytes, none});
  }
  void hold(Scratch& buffer, int last_reader) {
    busy_.erase({buffer.busy_until, buffer.offset});
    buffer.busy_until = last_reader;
    busy_.emplace(last_reader, buffer.offset);
  }

 private:
  std::vector<Scratch> buffers_;
  std::set<std::pair<int, int>> busy_;  ///< Each one's last reader and offset.
  std::set<std::pair<int, int>> free_;  ///< Each one's bytes and offset.
  int used_ = 0;
};

/// The buffer of the node's first input, if this output may overwrite it.
Scratch* in_place(const PartPlan& part, int node, int q, int bytes, ScratchPool& pool) {
  const Actor& actor = part.network.actors[node];
  if (actor.inputs.empty() || !(actor.per_token || actor.outputs[q - part.nodes[node].queues.first].options.in_place))
    return nullptr;
  const run::QueueSpec& feed = part.queues[part.inputs[part.nodes[node].inputs.first].queue];
  const bool read_twice = std::ranges::count(actor.inputs, actor.inputs[0].from, &Inlet::from) > 1;
  if (feed.scratch == none || read_twice ||
      part.nodes[node].granularity * actor.inputs[0].options.rate * feed.token_bytes != bytes)
    return nullptr;
  Scratch& buffer = pool.at(feed.scratch);
  return buffer.busy_until == node ? &buffer : nullptr;
}

}  // namespace

void find_loops(PartPlan& part) {
  const Network& network = part.network;
  std::vector<run::Range> found;
  std::vector<int> group(network.size(), none);
  for (int first = 0, last = 0; first < network.size(); first = last) {
    bool loops = true;
    last = network.actors[first].cycle != none ? end_of_cycle(network, first, loops)
           : network.actors[first].independent ? end_of_stretch(network, first)
                                               : end_of_recurrences(network, first);
    if (!loops || (last - first < 2 && network.actors[first].cycle == none)) continue;
    found.push_back({first, last});
    for (const int a : found.back()) group[a] = first;
  }
  const std::vector<int64> repeats = repetitions_within(network, group);
  for (const run::Range nodes : found) add_loop(part, nodes, repeats);
}

void share_buffers(PartPlan& part) {
  for (const run::LoopSpec& loop : part.loops) {
    ScratchPool pool;
    int strides = 0;
    int next_with_state = loop.nodes.first;
    for (const int node : loop.nodes) {
      next_with_state = std::max(next_with_state, node);
      while (next_with_state < loop.nodes.last && part.network.actors[next_with_state].independent) ++next_with_state;
      for (const int i : part.nodes[node].inputs)
        strides += static_cast<int>(part.queues[part.inputs[i].queue].scratch == none);
      for (const int q : part.nodes[node].queues) {
        const int last = last_reader_in_pass(part, q, next_with_state);
        const Outlet& outlet = part.network.actors[node].outputs[q - part.nodes[node].queues.first];
        const int64 wide_bytes = int64{part.nodes[node].granularity} * outlet.options.rate * outlet.token_bytes;
        if (last == none || pool.used() + wide_bytes > INT32_MAX / 2) {
          ++strides;
          continue;
        }
        const int bytes = static_cast<int>(wide_bytes);
        Scratch* buffer = in_place(part, node, q, bytes, pool);
        // Fused boxes run at the same time, so a buffer that one has read is not yet free for the next.
        const int now = part.nodes[node].fused ? part.fusion_of(node)->nodes.first : node;
        if (buffer == nullptr) buffer = &pool.take(bytes, now);
        pool.hold(*buffer, last);
        part.queues[q].scratch = buffer->offset;
      }
    }
    part.scratch_bytes = std::max(part.scratch_bytes, pool.used());
    part.strides = std::max(part.strides, strides);
  }
}

}  // namespace weir::plan
