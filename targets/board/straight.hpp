// The firing loop of a microcontroller's graph of fixed rates: each box in order, once, on what it holds. The tables
// are constants here, so little is left but the calls. Whatever is out of the ordinary is left to the scheduler.
#pragma once

#include <utility>

#include "scheduler/run/passes.hpp"
#include "targets/board/program.hpp"

namespace weir::board {

template <const run::Tables& Plan> class Straight {
 public:
  explicit Straight(run::Part& part) : part_(part) {}

  template <int Node> void receive(run::Channel& channel) {
    constexpr int queue = Plan.nodes[Node].queues.first;
    const int held = channel.held();
    if (held == 0) {
      outcome_.needs_scheduler |= channel.closed();
      return;
    }
    const int tokens = room(queue, min<int>(held, Plan.nodes[Node].granularity));
    channel.pull(write_at(queue), tokens);
    Plan.queue_states[queue].write += tokens;
    outcome_.moved |= tokens > 0;
  }

  template <int Node> void send(run::Channel& channel) {
    constexpr int input = Plan.nodes[Node].inputs.first;
    if (held(input) <= 0) return;
    const int tokens = channel.push(read_at(input), held(input));
    Plan.reader_states[input].read += tokens;
    outcome_.moved |= tokens > 0;
  }

  /// Calls one box, or makes one pass of a looped schedule.
  template <int First, int Last = First + 1> void fire() {
    const int rounds = weigh<First, Last>();
    if (rounds <= 0) {
      // A member of a loop may be able to fire alone.
      each<First, Last>([&]<int Node> { outcome_.needs_scheduler |= Last - First > 1 && !is_hungry<Node>(); });
      return;
    }
    each<First, Last>([&]<int Node> { bind<Node>(rounds * Plan.nodes[Node].repeats); });
    constexpr int loop = Plan.nodes[First].loop;
    constexpr run::LoopCode code = loop == run::none ? nullptr : Plan.loops[loop].code;
    if constexpr (code != nullptr) {
      const run::NodeSpec* calling = nullptr;
      opaque(code)({&Plan.nodes[First], {}, 1, &calling});
    }
    bool goes_on = true;
    each<First, Last>([&]<int Node> {
      constexpr const run::NodeSpec& spec = Plan.nodes[Node];
      if (!goes_on) return;
      if constexpr (code == nullptr) opaque(spec.code->apply)(spec.box);
      const bool signalled = spec.box->weir_call.signals != 0;
      if (signalled && !spec.fused) [[unlikely]] {
        goes_on = false;
        return settle_signals(Node);
      }
      advance<Node>(code == nullptr || spec.fused);
      if (!signalled) return;
      part_.settle_fused(Node, 0);
      outcome_.needs_scheduler = true;
    });
  }

  Outcome outcome() const { return outcome_; }

 private:
  template <int First, int Last, class Visit> static void each(Visit visit) {
    [&]<int... K>(std::integer_sequence<int, K...>) {
      (visit.template operator()<First + K>(), ...);
    }(std::make_integer_sequence<int, Last - First>());
  }
  template <int Node, class Visit> static void each_input(Visit visit) {
    each<Plan.nodes[Node].inputs.first, Plan.nodes[Node].inputs.last>(visit);
  }
  template <int Node, class Visit> static void each_queue(Visit visit) {
    each<Plan.nodes[Node].queues.first, Plan.nodes[Node].queues.last>(visit);
  }

  /// Keeps a box's code from being inlined, since the scheduler needs a copy anyway.
  template <class Function> static Function* opaque(Function* function) {
    asm("" : "+r"(function));
    return function;
  }

  static constexpr bool in_scratch(int queue) { return Plan.queues[queue].scratch != run::none; }
  static byte* address(int queue, int at) {
    const run::QueueSpec& spec = Plan.queues[queue];
    return in_scratch(queue) ? Plan.scratch + spec.scratch : spec.memory + at * spec.token_bytes;
  }
  static byte* write_at(int queue) { return address(queue, Plan.queue_states[queue].write); }
  static byte* read_at(int input) { return address(Plan.inputs[input].queue, Plan.reader_states[input].read); }
  static int held(int input) {
    return Plan.queue_states[Plan.inputs[input].queue].write - Plan.reader_states[input].read;
  }
  static int spare(int input) { return held(input) - Plan.inputs[input].lookahead(); }
  /// Up to `wanted` tokens. A queue is compacted only when it must be.
  int room(int queue, int wanted) {
    if (Plan.queue_states[queue].write + wanted <= Plan.queues[queue].capacity) return wanted;
    return min<int>(part_.room(queue, wanted), wanted);
  }

  template <int Node> static bool is_hungry() {
    bool hungry = false;
    each_input<Node>([&]<int I> { hungry = hungry || spare(I) < Plan.inputs[I].port->rate; });
    return hungry;
  }

  template <int First, int Last> int weigh() {
    int rounds = Plan.nodes[First].granularity / Plan.nodes[First].repeats;
    each<First, Last>([&]<int Node> {
      constexpr const run::NodeSpec& spec = Plan.nodes[Node];
      if constexpr (spec.last_firing != endless) {
        const int64 left = spec.last_firing - spec.box->position();
        rounds = static_cast<int>(min<int64>(left, rounds * spec.repeats)) / spec.repeats;
        outcome_.needs_scheduler |= left == 0;
      }
      each_input<Node>([&]<int I> {
        constexpr const run::InputSpec& input = Plan.inputs[I];
        if (rounds <= 0) return;
        if constexpr (input.feed == run::Feed::outside)
          rounds = min(rounds, spare(I) / (spec.repeats * input.port->rate));
        else if (input.in_register || in_scratch(input.queue) ? spare(I) != 0 : spare(I) < 0) rounds = 0;
      });
    });
    if (rounds <= 0) return 0;
    each<First, Last>([&]<int Node> {
      each_queue<Node>([&]<int Q> {
        const int tokens = Plan.nodes[Node].repeats * Plan.queues[Q].port->rate;
        if constexpr (!in_scratch(Q)) rounds = room(Q, rounds * tokens) / tokens;
      });
    });
    return rounds;
  }

  template <int Node> static void bind(int firings) {
    each_input<Node>([]<int I> { Plan.inputs[I].port->call.data = read_at(I); });
    each_queue<Node>([]<int Q> { Plan.queues[Q].port->call.data = write_at(Q); });
    Plan.nodes[Node].box->granularity = firings;
    Plan.nodes[Node].box->weir_call.signals = 0;
  }

  void settle_signals(int node) {
    const Box& box = *Plan.nodes[node].box;
    const bool only_cut = box.weir_call.signals == BoxCall::cut && box.weir_call.done > 0;
    part_.settle_bound(node);
    (only_cut ? outcome_.moved : outcome_.needs_scheduler) = true;
  }

  template <int Node> void advance(bool moves_position) {
    const Box& box = *Plan.nodes[Node].box;
    const int firings = box.granularity;
    if (moves_position) box.weir_call.position += firings;
    each_input<Node>([&]<int I> {
      if constexpr (!in_scratch(Plan.inputs[I].queue))
        Plan.reader_states[I].read += firings * Plan.inputs[I].port->rate;
    });
    each_queue<Node>([&]<int Q> {
      if constexpr (!in_scratch(Q)) Plan.queue_states[Q].write += firings * Plan.queues[Q].port->rate;
    });
    outcome_.moved = true;
  }

  run::Part& part_;
  Outcome outcome_;
};

}  // namespace weir::board
