// The short way for a small block: each box in order, once, on all that it holds. A box of fixed rates is called from
// here, with no marks or statuses kept. Dynamic boxes and tight cycles get their turn from the scheduler, which
// also takes over when anything is out of the ordinary.
#pragma once

#include "targets/host/steering/controls.hpp"

namespace weir::host {

/// Finds room in a queue, and compacts it only every few blocks.
class QueueWriter {
 public:
  /// It `wakes` the queue's readers if one of them is the scheduler's.
  QueueWriter(run::Part& part, int queue, bool wakes);

  run::Index room(run::Index wanted) {
    if (state_->write + wanted <= tidy_at_) [[likely]]
      return wanted;
    return tidy(wanted);
  }
  byte* at() const { return state_->data + state_->write * token_bytes_; }
  void advance(run::Index tokens) const {
    if (wakes_) part_->commit(queue_, tokens);
    else state_->write += tokens;
  }

 private:
  run::Index tidy(run::Index wanted);

  run::Queue* state_;
  run::Index token_bytes_;
  run::Index tidy_at_ = 0;
  run::Part* part_;
  int queue_;
  bool wakes_;
};

class QueueReader {
 public:
  QueueReader(const run::Part& part, int input);

  run::Index held() const { return queue_->write - state_->read; }
  byte* at() const { return queue_->data + state_->read * token_bytes_; }
  void advance(run::Index tokens) const { state_->read += tokens; }

 private:
  run::Reader* state_;
  const run::Queue* queue_;
  run::Index token_bytes_;
};

class StraightPass {
 public:
  StraightPass(BoundPart& bound, Controls& controls);

  QueueWriter writer(int queue) const;
  /// Whether `run` may be used, on a part in which nothing has ended and nothing can fire.
  bool may_start() const;
  /// True if no more can come out until more goes in. Mark every node before the scheduler's next step.
  bool run();

 private:
  enum class Way : byte {
    unfed,      ///< No port leads to it. The scheduler tops up its queues, a batch at a time.
    port,       ///< The stepper's.
    called,     ///< From here.
    scheduled,  ///< By the scheduler.
  };
  enum class Outcome : byte { idle, fired, stuck };

  struct Reading {
    Port* port;
    QueueReader queue;
    bool unfed;
  };
  struct Writing {
    Port* port;
    QueueWriter queue;
  };
  /// A box that fires exactly as often as the first of its loop, so that it needs no weighing.
  struct Follower {
    Box* box;
    Helm* helm;
  };
  struct Stage {
    run::Range nodes;
    Box* box = nullptr;  ///< Null if the nodes are the scheduler's.
    const run::NodeState* state = nullptr;
    Helm* helm = nullptr;
    bool is_simple = false;  ///< One input and one output.
    int cycle_length = 0;    ///< In stages, at the last stage of a cycle.
    std::vector<Reading> inputs;
    std::vector<Writing> outputs;  ///< Its followers' too, but for those in scratch memory.
    std::vector<Follower> followers;
    std::vector<Reading> inner_inputs;
    std::vector<std::pair<Port*, byte*>> in_scratch;
    run::LoopCode code = nullptr;
  };

  void choose_ways();
  void add_call(run::Range nodes, Controls& controls);
  Way writer_of(int input) const;
  template <std::size_t Ports> Outcome call(Stage& stage);
  bool is_allowed(int node, const Helm* helm, int64 position);
  bool call_loop(Stage& stage, int firings);
  bool schedule(run::Range nodes);
  bool is_at_rest(run::Range nodes);

  BoundPart& bound_;
  run::Part& part_;
  std::vector<Way> ways_;
  std::vector<byte> heard_;    ///< For each node: something outside its stage depends on its firing.
  std::vector<byte> held_up_;  ///< For each node: it waits, directly or not, for what is outside its stage.
  std::vector<Stage> stages_;
  bool suits_ = true;
};

}  // namespace weir::host
