// Steps a graph between a program's blocks. It moves the ports' tokens itself, and leaves the engine's clock, review
// of stalls and doorbells out of a step unless something calls for them.
#pragma once

#include "targets/host/engine.hpp"
#include "targets/host/straight_pass.hpp"

namespace weir::host {

class Stepper {
 public:
  /// Starts the boxes.
  Stepper(Engine& engine, Controls& controls);
  /// Leaves the engine fit to run by itself.
  ~Stepper();
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;

  bool step();
  /// Pushes, steps and pulls, in tokens. With one input and one output, it can leave out their rings.
  Passed process(run::Channel& from, const void* tokens, int count, run::Channel& to, void* results, int most);

 private:
  struct End {
    run::Channel* channel;
    run::BridgeEnd* box;
    int node;

    void count(int tokens) const {
      box->count += tokens;
      box->weir_call.position += tokens;
    }
  };

  struct In : End {
    int queue;
    QueueWriter writer;
  };
  struct Out : End {
    int input;
    QueueReader reader;
  };

  bool is_open(const End& end) const { return part_.state(end.node).status < run::Status::closing; }
  bool begin_step();
  bool pass_straight(int fed);
  bool step_straight();
  bool step_scheduled(bool moved);
  template <bool Straight> int feed();
  void catch_up();
  bool sweep();
  template <bool Straight> void deliver();
  void survey();
  bool lacks_tokens(int input) const;
  bool is_starved(int node) const;
  bool may_stall(int node) const;
  bool step_engine();
  void play_outputs(bool ourselves);

  Engine& engine_;
  BoundPart& bound_;
  run::Part& part_;
  std::vector<In> inputs_;
  std::vector<Out> outputs_;
  std::optional<StraightPass> straight_;  ///< If the stepper plays the ports.
  bool goes_straight_ = false;            ///< All is settled and delivered, and nothing has ended.
  bool marks_stale_ = false;
  bool flushes_ = false;
  bool settled_ = false;  ///< No node can fire until more comes in.
  bool careful_ = false;  ///< The engine steps too, until it has nothing to do.
  int endings_ = 0;
  unsigned steps_ = 0;
};

}  // namespace weir::host
