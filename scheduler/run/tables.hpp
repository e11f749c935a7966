// The flat tables that one thread or board executes. The planner fills them with null pointers; the host binds those
// at load, and the code generator prints them.
#pragma once

#include <weir/box_code.hpp>

#include "scheduler/run/abilities.hpp"

namespace weir::run {

/// A count of tokens within a queue.
using Index = std::ptrdiff_t;
/// An index as it is stored.
using Place = std::conditional_t<is_small, Count, Index>;

inline constexpr int none = -1;

struct Range {
  Id first = 0;
  Id last = 0;  ///< One past.

  constexpr Range() = default;
  constexpr Range(int from, int to) : first(from), last(to) {}

  struct Iterator {
    int at;
    constexpr int operator*() const { return at; }
    constexpr void operator++() { ++at; }
    constexpr bool operator==(const Iterator&) const = default;
  };
  constexpr Iterator begin() const { return {first}; }
  constexpr Iterator end() const { return {last}; }
  constexpr int size() const { return last - first; }
  constexpr bool operator==(const Range&) const = default;
  constexpr bool contains(int index) const { return first <= index && index < last; }
};

/// A box, or one end of a bridge to another part. Writers come before their readers, except around a cycle.
struct NodeSpec {
  Box* box = nullptr;  ///< Null for a node that the part's owner plays itself, through `queue` and `reader`.
  const BoxCode* code = nullptr;
  Range inputs;
  Range queues;  ///< One for each output.
  WEIR_WITH(limits, int64, last_firing, endless);
  Count granularity = 1;
  Count patience = 1;  ///< With fewer firings ready, it lets other nodes go first.
  WEIR_WITH(loops, int, loop, none);
  WEIR_WITH(loops, Count, repeats, 1);         ///< Firings in one round of its loop.
  WEIR_WITH(loops, bool, leads_loop, false);   ///< No earlier node of its loop feeds it.
  WEIR_WITH(waiting, bool, has_static, true);  ///< Some port has a fixed rate.
  WEIR_WITH(waiting, bool, watched, false);    ///< Its members are saved before each call, to be compared or put back.
  WEIR_WITH(waiting, bool, restorable, true);  ///< Trivially copyable.
  WEIR_WITH(host, bool, is_source, false);     ///< Finishes when the run is stopped.
  WEIR_WITH(bridges, bool, is_bridge, false);  ///< Its box is a BridgeEnd.
  WEIR_WITH(host, bool, awaits_workers, false);  ///< What it awaits is the graph's own work, not the outside world.
  WEIR_WITH(host, bool, steered, false);         ///< Asks the part's Steering before each call.
  WEIR_WITH(loops, bool, fused, false);          ///< Its loop's code, if it has any, does this box's work itself.
};

/// Where a port's writer is, seen from the loop that the reader is in.
enum class Feed : byte { outside, earlier, later };

struct InputSpec {
  Port* port = nullptr;
  Id node = 0;
  Id queue = 0;
  WEIR_WITH(windows, Count, delay, 0);     ///< Zeros that come first, in place of a delay box.
  WEIR_WITH(windows, Count, forgiven, 0);  ///< Tokens that delays added, which are not left over.
  Flow flow = Flow::fixed;
  WEIR_WITH(loops, Feed, feed, Feed::outside);
  bool finite = false;                         ///< Tokens that the box never takes are a loss to report.
  WEIR_WITH(loops, bool, in_register, false);  ///< Its loop's code, if it has any, hands it each token as that is made.

  int history() const { return has(Ability::windows) ? port->history : 0; }
  int lookahead() const { return has(Ability::windows) ? port->lookahead : 0; }
  bool is_nondet() const { return has(Ability::amounts) && flow == Flow::nondet; }
};

struct QueueSpec {
  Port* port = nullptr;
  byte* memory = nullptr;
  Id node = 0;
  Range readers;  ///< In `Tables::readers`.
  Flow flow = Flow::fixed;
  Count token_bytes = 1;
  Place capacity = 1;
  WEIR_WITH(padding, Place, spare, 0);   ///< Tokens past the capacity, for a reader's zero padding.
  WEIR_WITH(windows, Count, lead, 0);    ///< Zeros before the first token, for history and delays.
  WEIR_WITH(host, int, alignment, 1);    ///< Writing resumes at a multiple of this many tokens.
  WEIR_WITH(loops, int, scratch, none);  ///< In its loop, its tokens pass through this offset of the scratch memory.
};

struct Passes;
struct Progress;
/// Generated code that runs a loop's passes, with its `Each` boxes fused.
using LoopCode = Progress (*)(const Passes&);

/// A looped schedule: consecutive static nodes, each called once in a pass.
struct LoopSpec {
  Range nodes;
  int rounds = 1;    ///< The most in a pass.
  int passes = 1;    ///< The most before other nodes get a turn.
  int patience = 1;  ///< In rounds.
  LoopCode code = nullptr;
};

struct Queue {
  WEIR_WITH(host, byte*, data, nullptr);  ///< These two start as its spec's.
  WEIR_WITH(host, Index, capacity, 0);
  Place write = 0;
  bool ended = false;
  WEIR_WITH(host, bool, tight, true);  ///< It cannot grow, so it is compacted whatever that costs.
};

enum class Fate : byte {
  open,
  used_up,    ///< It ended, and the box had all of it that counts.
  left_over,  ///< It ended too short for a firing.
  cut_short,  ///< A finite stream had more to give.
  dropped,    ///< The box had no use for the rest.
};

struct Reader {
  Place read = 0;                          ///< Past `write` where tokens are skipped before they exist.
  WEIR_WITH(waiting, Count, standing, 0);  ///< The amount that holds until a call sets another.
  Count wanted = 0;                        ///< The amount that the box waits for; once closed, the tokens left over.
  Fate fate = Fate::open;
  WEIR_WITH(waiting, bool, preset,
            false);  ///< `Reset` set that amount, so it holds until a call sets this very port's.
  WEIR_WITH(waiting, bool, ever_consumed, false);
};

enum class Status : byte {
  unstarted,
  ready,
  wants_tokens,
  wants_room,
  suspended,
  awaiting,
  closing,  ///< Finished, but still looking at its inputs to learn what was left over.
  finished,
};

struct NodeState {
  WEIR_WITH(host, int64, calls, 0);
  WEIR_WITH(waiting, Count, hint, 0);  ///< At most twice the granularity that last worked.
  Id blocker = 0;                      ///< The input or queue that it waits on.
  Status status = Status::unstarted;
  WEIR_WITH(waiting, bool, consumed, false);  ///< In its last call.
};

struct Stride {
  Port* port;
  Index bytes;
};

using Marks = std::conditional_t<is_small, byte, std::uint32_t>;
inline constexpr int marks_in_word = is_small ? 1 : 32;

struct Tables {
  Span<const NodeSpec> nodes;
  Span<const InputSpec> inputs;
  Span<const QueueSpec> queues;
  const Id* readers = nullptr;  ///< Indices of inputs.
  WEIR_WITH(loops, const LoopSpec*, loops, nullptr);

  NodeState* node_states = nullptr;
  Reader* reader_states = nullptr;
  Queue* queue_states = nullptr;
  Marks* marks = nullptr;  ///< A bit for each node that may be able to fire.
  WEIR_WITH(loops, Stride*, strides,
            nullptr);  ///< One for each port of the largest loop that is not in scratch memory.
  WEIR_WITH(loops, byte*, scratch, nullptr);
  WEIR_WITH(waiting, byte*, snapshot, nullptr);  ///< Room for the largest watched box.
};

constexpr int mark_words(int nodes) { return divide_up(nodes, marks_in_word); }

}  // namespace weir::run
