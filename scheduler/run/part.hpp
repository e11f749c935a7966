// The threshold scheduler for the nodes of one thread or board. It never blocks, locks or allocates: its owner calls
// `step` until that returns false, then looks for stalls, then sleeps until the doorbell rings.
#pragma once

#include "scheduler/run/tables.hpp"
#include "scheduler/run/throttle.hpp"
#include "scheduler/run/waits.hpp"

namespace weir::run {

/// A box's misuse of its interface.
struct Fault {
  enum class Kind : byte {
    no_fault,
    bad_consume,
    bad_produce,
    bad_cut,
    moved_and_waited,
    cannot_restore,
    never_consumes
  };
  Kind kind = Kind::no_fault;
  int node = 0;
  int port = 0;  ///< An input, or for `bad_produce` a queue.
  int asked = 0;
  int allowed = 0;
};

/// Sees each call, for traces and profiles.
class Observer {
 public:
  /// While set, a loop runs one pass at a time and reports each node by itself.
  bool itemise = false;
  int singled_out = none;  ///< This node's loop always runs so.

  virtual void enter() = 0;
  /// The nodes called since `enter`, each this many times.
  virtual void leave(Range nodes, int calls) = 0;

 protected:
  ~Observer() = default;
};

/// Acts on a node at exact positions in its stream.
class Steering {
 public:
  /// Called between a steered node's calls. Returns the position that it may run to; its own position makes it await.
  virtual int64 allow(int node) = 0;

 protected:
  ~Steering() = default;
};

/// Sources are reset first and sinks last, so that no output is touched unless every input has opened.
enum class Stage : byte { sources, middle, sinks };

class Part {
 public:
  WEIR_WITH(host, Observer*, observer, nullptr);
  WEIR_WITH(host, Steering*, steering, nullptr);
  WEIR_WITH(host, Index*, peaks, nullptr);         ///< If set, the most that each queue has held.
  WEIR_WITH(host, Throttle*, throttles, nullptr);  ///< If set, one for each node.

  constexpr Part(const Tables& tables, Context& context) : tables_(tables), context_(&context) {}

  /// Empties every queue and makes every node ready to start.
  void rewind(bool queues_can_grow);
  /// Runs the `Reset` of this stage's boxes. False at the first that fails.
  bool start(Stage stage);
  /// Gives each node that can fire a turn. False if none could. A patient step lets small batches grow while other
  /// nodes have work; `hurry` passes them on.
  bool step(bool hurry = false);
  /// Gives the marked nodes among these a turn. False if none moved.
  bool sweep(Range nodes, bool eager);
  void flush();
  void finish(int node);

  /// Writes what each node waits for into `waits`, which is indexed from the part's first vertex, `base`.
  void report(Wait* waits, int base) const;
  /// The input at which a node is held up: its own, or the slowest reader's of its full queue. Else `none`.
  int held_up_at(int node) const;
  /// A node that waits for room in a ring of waits, or `none`. Without `Ability::oversight` there is no other stall.
  int stalled_writer() const;
  bool has_open_sink() const;
  /// The queue that a node with an order to grow waits on.
  int full_queue(int node) const { return state(node).blocker; }
  /// Moves a queue's `kept` tokens to the start of other memory.
  void move_queue(int queue, byte* memory, Index capacity);
  /// The tokens that some reader still needs, history included.
  Index kept(int queue) const { return tables_.queue_states[queue].write - oldest(queue); }
  /// For a queue that cannot grow: compacts it from now on. False if it already was.
  bool tighten(int queue);

  // For the owner of nodes without boxes.
  Index room(int queue, Index wanted);
  byte* write_at(int queue) const { return address(queue, tables_.queue_states[queue].write); }
  void commit(int queue, Index tokens);
  byte* read_at(int input) const { return address(tables_.inputs[input].queue, reader(input).read); }
  void release(int input, Index tokens);
  /// Calls a static box whose ports and granularity the owner has set. If it signalled, settles the call and returns
  /// false; otherwise moving its tokens is the owner's to do.
  bool call_bound(int node) {
    calling_ = &tables_.nodes[node];
    Box& box = *calling_->box;
    box.weir_call.signals = 0;
    calling_->code->apply(&box);
    count_calls(node, 1);
    return box.weir_call.signals == 0 || (settle_bound(node), false);
  }
  /// Makes such a call take effect, whatever the box signalled.
  void settle_bound(int node);
  /// A fused box is not called, so its position and its signals are seen to after the whole turn.
  void settle_fused(int node, int passes);
  /// Gives the node a turn in the next step.
  void mark(int node) { tables_.marks[node / marks_in_word] |= 1U << (node % marks_in_word); }
  bool is_marked(int node) const { return (marks_from(node) & 1U) != 0; }

  Index held(int input) const { return queue_of(input).write - reader(input).read; }
  /// The tokens without which the box is not called.
  Index tokens_needed(int input) const;
  /// The tokens that the slowest reader has yet to take.
  Index depth(int queue) const;
  bool done() const { return unfinished_ == 0; }
  bool has_finished_nodes() const { return unfinished_ < tables_.nodes.size(); }
  bool failed() const { return failed_; }
  Fault fault() const { return fault_; }
  /// The node whose code ran last.
  int last_called() const { return static_cast<int>(calling_ - tables_.nodes.data()); }
  /// Where a loop's code notes that node.
  const NodeSpec** calling() { return &calling_; }
  const Tables& tables() const { return tables_; }
  const NodeState& state(int node) const { return tables_.node_states[node]; }
  const Reader& reader(int input) const { return tables_.reader_states[input]; }

 private:
  struct Call;
  enum class Turn : byte { blocked, deferred, moved };

  bool is_observed() const { return observer != nullptr; }
  int throttle(int node) const { return throttles != nullptr ? throttles[node].limit : 0; }
  int hint(int node) const { return has(Ability::waiting) ? Count{state(node).hint} : tables_.nodes[node].granularity; }
  void count_calls(int node, int calls) { tables_.node_states[node].calls = state(node).calls + calls; }
  static bool has_box(const NodeSpec& spec) { return !has(Ability::host) || spec.box != nullptr; }
  static bool is_spent(const NodeSpec& spec) {
    return has(Ability::limits) && spec.box->position() == spec.last_firing;
  }
  // part.cpp
  Turn take_turn(int node, bool eager);
  int bite(const NodeSpec& spec) const;
  bool call_hook(int node, BoxCode::Hook hook);
  void unmark(int node) { tables_.marks[node / marks_in_word] &= ~(1U << (node % marks_in_word)); }
  Marks marks_from(int node) const { return tables_.marks[node / marks_in_word] >> (node % marks_in_word); }
  // queue.cpp
  byte* address(int queue, Index at) const {
    const QueueSpec& spec = tables_.queues[queue];
    return (has(Ability::host) ? static_cast<byte*>(tables_.queue_states[queue].data) : spec.memory) +
           at * spec.token_bytes;
  }
  Index capacity(int queue) const {
    return has(Ability::host) ? Index{tables_.queue_states[queue].capacity} : tables_.queues[queue].capacity;
  }
  const Queue& queue_of(int input) const { return tables_.queue_states[tables_.inputs[input].queue]; }
  Index oldest(int queue, int* slowest = nullptr) const;
  void move_tokens(int queue, byte* memory, Index shift);
  void wake_readers(int queue);
  // firing.cpp
  Turn fire(int node, bool eager);
  bool weigh_inputs(Call& call);
  bool weigh_outputs(Call& call, bool eager);
  void bind(Call& call);
  void settle(Call& call);
  bool check_moves(Call& call);
  bool unchanged(const Call& call) const;
  bool forgot_to_consume(const Call& call) const;
  void wait(Call& call, bool suspended);
  void keep_amounts(const Call& call);
  void advance(const Call& call, int firings);
  void blame(const Fault& fault);
  int firings_allowed(int node, int most);
  // report.cpp
  int waits_for(int node) const;
  // loop.cpp
  Turn run_loop(const LoopSpec& loop, bool eager);
  Index weigh_loop(const LoopSpec& loop, Index& rounds);
  int firings_into_round(int node) const;
  int bind_loop(const LoopSpec& loop, int rounds);
  void commit_passes(int node, int passes);
  void rest_if_hungry(int node);
  // ending.cpp
  void end_outputs(int node);
  void starve(int node);
  bool judge_inputs(int node);
  bool is_unread(int node) const;
  Index tokens_seen(int input) const;
  void close(int input, Fate fate);

  const Tables& tables_;
  Context* context_;
  const NodeSpec* calling_ = nullptr;
  Id unfinished_ = 0;
  byte steps_ = 0;
  bool failed_ = false;
  WEIR_WITH(suspicion, Fault, fault_, Fault{});
};

/// One call of one node, from weighing its queues to settling them.
struct Part::Call {
  int node;
  const NodeSpec& spec;
  int firings;
  WEIR_WITH(padding, int, real, 0);        ///< In a padded call, the tokens that are not padding,
  WEIR_WITH(padding, int, padded, 0);      ///< and the rate of the port that holds them.
  bool may_grow = false;                   ///< More firings would be ready later.
  WEIR_WITH(waiting, bool, saved, false);  ///< The box was copied to the snapshot.
  WEIR_WITH(waiting, bool, was_ready, true);
  bool consumed = false;
  bool produced = false;
};

}  // namespace weir::run
