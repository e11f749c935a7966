// Says which box was running when the process crashed.
#pragma once

#include <array>
#include <csignal>
#include <utility>

namespace weir::host {

class BoundPart;

/// Marks this thread as inside a part's boxes.
class RunningPart {
 public:
  static inline thread_local const BoundPart* current = nullptr;

  explicit RunningPart(const BoundPart& part) : outer_(std::exchange(current, &part)) {}
  RunningPart(const RunningPart&) = delete;
  ~RunningPart() { current = outer_; }

 private:
  const BoundPart* outer_;
};

/// Lets this thread report a box that has overflowed its stack.
class CrashStack {
 public:
  CrashStack();
  CrashStack(const CrashStack&) = delete;
  ~CrashStack();

 private:
  std::array<char, 64 << 10> memory_;  ///< Near the start of the thread's own stack, so it allocates nothing.
  stack_t outer_ = {};
};

/// From now on, a crash in a box names it on standard error and ends the process with status 1. For a program's own
/// `main` to ask for; the library leaves signals alone.
void report_crashes();

}  // namespace weir::host
