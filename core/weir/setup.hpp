// What a box's `Configure` can ask and declare. It runs at plan time, on the host.
#pragma once

#include "weir/param.hpp"

namespace weir {

/// What flows through a port. A rate of 0 is unknown.
struct Stream {
  TokenType token;
  double sample_rate = 0;  ///< Tokens a second. On an output, 0 is worked out from the input's after `Configure`.
  double frame_rate = 0;   ///< The rate of the samples along a frame's first axis.
};

/// What the planner cannot see from a box's ports.
struct Conduct {
  int64 firings = endless;     ///< The scheduler ends the box after this many.
  int64 expected_firings = 0;  ///< For the progress bar, where a source finds its own end.
  int64 group = 1;             ///< Tokens of its one input that it gathers itself; a last few are left over.
  double cost = 0;             ///< Estimated nanoseconds a firing; 0 is estimated from the bytes moved.
  int batch = 0;               ///< Firings a call below which the box is slow, where that is more than fit the cache.
  bool never_ends = false;     ///< A source whose unused tokens are no loss.
  bool live = false;           ///< Paced by the outside world.
  bool host_only = false;      ///< Needs the operating system.
  bool only_delays = false;    ///< Copies its input after `initial` zeros, so a queue can do its work.
  bool only_copies = false;    ///< Copies its input after its `initial` tokens, so it can fuse.
  bool only_discards = false;  ///< A sink that keeps no endless source running.
  bool uses_workers = false;   ///< Shares its work with the graph's idle threads.
  /// It keeps no state and never suspends. It sets its amounts in every call, and waits for them with `cut_short(0)`.
  bool waits_plainly = false;
  bool fills_outputs = false;  ///< With these parameters its dynamic outputs are static, and it calls no `produce`.
};

class Setup {
 public:
  Conduct conduct;

  /// An input's stream to read, or an output's to change.
  virtual Stream& operator[](const Port& port) = 0;
  /// The sample rate of the first static input, or an error that asks for one.
  virtual double sample_rate() = 0;
  /// Gives a family this many ports, however many the graph connects.
  virtual void resize(PortFamily& family, int ports) = 0;
  /// Says that the run reads or writes this file, so that no output overwrites an input.
  virtual void reads(Text path) = 0;
  virtual void writes(Text path) = 0;

  /// Whether the graph set this parameter or table.
  template <class Member> bool given(const Member& member) { return is_given(&member); }

  /// Refuses the graph at `member`, with a printf message that reads on from its name: "must be above %d".
  template <class Member, class... Values>
  [[noreturn]] void reject(const Member& member, Text message, const Values&... values) {
    refuse(&member, message, detail::value_of(values)...);
    __builtin_unreachable();
  }
  template <class Member, class... Values>
  void require(bool condition, const Member& member, Text message, const Values&... values) {
    if (!condition) reject(member, message, values...);
  }

  /// The index of the parameter's text among `choices`, or an error that lists them.
  virtual int choose(const Param<Text>& parameter, std::initializer_list<Text> choices) = 0;

  /// Makes room for `count` zeros, and returns them to be filled in.
  template <class T> T* fill(Constants<T>& table, int64 count) {
    return static_cast<T*>(allocate(table, count, sizeof(T)));
  }
  template <class T> void reserve(Work<T>& work, int64 count) { allocate(work, count, sizeof(T)); }

 protected:
  ~Setup() = default;
  virtual bool is_given(const void* member) = 0;
  virtual void refuse(const void* member, Text format, ...) = 0;
  virtual void* allocate(Array& array, int64 count, std::size_t item_bytes) = 0;
};

}  // namespace weir
