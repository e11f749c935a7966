// Runs a whole graph on one board, with no host to watch over it.
#pragma once

#include "targets/board/program.hpp"

namespace weir::board {

class Alone {
 public:
  /// Takes a message in pieces; the last ends with a line break.
  using Say = void (*)(const char* text);

  constexpr explicit Alone(const Program& program) : program_(program), part_(program.tables, context_) {}

  /// Call once, before `step`. Failures and the boxes' notes go to `say`.
  void start(Say say = nullptr);
  /// All of `start` that a graph without inputs or outputs needs.
  void start_boxes(Say say);
  /// Gives each box that can fire a turn, and never waits. False if there is nothing to do until the bell rings.
  bool step();
  /// Ends the sources and closes the inputs. Further steps drain the graph, and what was already pushed.
  void stop();
  /// Says which inputs ended with too few tokens for a firing.
  void tell_leftovers() const;

  bool finished() const { return part_.done(); }
  bool failed() const { return failed_; }
  /// Rung by each `push` and `pull`. With interrupts masked, it is safe to sleep if it has not rung.
  const Doorbell& bell() const { return context_.doorbell; }

 private:
  static void hear(Context& context, int node, Speech speech, const char* text);
  void hand_to_scheduler();
  void finish_sources(const BoxCode* spared);
  bool step_scheduled();
  bool may_go_straight() const;
  bool schedule();
  bool may_stall() const;
  bool review();
  bool end_stall();
  bool end_closing();
  void finish_all();
  void fail_for_room(int node);
  void tell(std::initializer_list<const char*> pieces) const;
  void fail(std::initializer_list<const char*> pieces);
  const char* node_name(int node) const;
  const char* input_name(int input) const { return node_name(program_.tables.nodes.size() + input); }

  const Program& program_;
  Context context_;
  run::Part part_;
  Say say_ = nullptr;
  byte steps_ = 0;
  bool failed_ = false;
  bool stopped_ = false;
  bool careful_ = true;  ///< The next step is the scheduler's.
};

}  // namespace weir::board
