// The base of every box: the words that `Apply` is written in.
#pragma once

#include "weir/context.hpp"
#include "weir/setup.hpp"

namespace weir {

/// What the scheduler and a box tell each other about one call.
struct BoxCall {
  enum Signal : byte { suspended = 1, awaiting = 2, finished = 4, failed = 8, cut = 16, set_amount = 32 };
  int64 position = 0;
  Context* context = nullptr;
  Count done = 0;  ///< Firings, if `cut`.
  Count node = 0;
  std::uint16_t unmet = 0;
  byte signals = 0;
};

struct Box {
  template <class T, Flow F = Flow::fixed> using Input = weir::Input<T, F>;
  template <class T, Flow F = Flow::fixed> using Output = weir::Output<T, F>;
  template <class T, Flow F = Flow::fixed> using Inputs = weir::Inputs<T, F>;
  template <class T, Flow F = Flow::fixed> using Outputs = weir::Outputs<T, F>;
  template <class T, Change C = Change::never> using Param = weir::Param<T, C>;
  template <class T, Change C = Change::never> using Table = weir::Table<T, C>;
  template <class T> using Constants = weir::Constants<T>;
  template <class T> using Work = weir::Work<T>;
  template <class T, int Bound> using List = weir::List<T, Bound>;
  using any = weir::any;
  using byte = weir::byte;
  using complex = weir::complex;
  using complex16 = weir::complex16;
  using int16 = weir::int16;
  using int64 = weir::int64;
  using Pad = weir::Pad;
  using Setup = weir::Setup;
  using Text = weir::Text;
  static constexpr Flow dynamic = Flow::dynamic;
  static constexpr Flow nondet = Flow::nondet;
  static constexpr Change live = Change::live;
  static constexpr Need optional = Need::optional;
  static constexpr Shaping same_shape = Shaping::same_shape;
  static constexpr Shaping any_shape = Shaping::any_shape;

  [[no_unique_address]] mutable BoxCall weir_call;
  bool queues_ready = true;  ///< Every amount is met.
  int granularity = 0;       ///< Firings in this call.

  /// The number of this call's first firing.
  int64 position() const { return weir_call.position; }
  /// A static port's tokens in this call.
  int size(const Port& port) const { return granularity * port.rate; }
  /// Its elements, where tokens have a shape.
  int elements(const Port& port) const { return size(port) * port.width(); }

  /// The tokens that a nondet input holds.
  template <class T, Flow F> static int avail(const Input<T, F>& port) {
    static_assert(F != Flow::fixed, "avail is for nondet inputs; a static input holds size(port) tokens");
    return port.call.held;
  }
  /// No token will come beyond `avail(port)`.
  template <class T, Flow F> static bool ended(const Input<T, F>& port) {
    static_assert(F != Flow::fixed, "ended is for nondet inputs; use Finish() or .pad for a static one");
    return port.call.ended;
  }
  /// Says that the box needs this many tokens on a nondet input, counted from the start of the call.
  template <class T, Flow F> void amount(const Input<T, F>& port, int tokens) {
    static_assert(F == Flow::nondet, "amount is for nondet inputs: declare the port as Input<T, nondet>");
    weir_call.unmet += static_cast<int>(tokens > port.call.held) - static_cast<int>(port.call.amount > port.call.held);
    weir_call.signals |= BoxCall::set_amount;
    port.call.amount = is_small ? clamp<int>(tokens, 0, INT16_MAX) : tokens;
    queues_ready = weir_call.unmet == 0;
  }
  template <class T, Flow F> static void consume(const Input<T, F>& port, int tokens) {
    static_assert(F != Flow::fixed,
                  "a static input is consumed whole: remove consume, or make the port dynamic or nondet");
    port.call.moved += tokens;
  }
  template <class T, Flow F> static void produce(const Output<T, F>& port, int tokens) {
    static_assert(F != Flow::fixed, "a static output is produced whole: remove produce, or make the port dynamic");
    port.call.moved += tokens;
  }

  /// Waits until a token arrives or an input ends.
  void embSuspendQueueWait(Text reason = "") { signal(BoxCall::suspended, Speech::reason, reason); }
  /// Waits for the outside world to ring `doorbell()`; others may ring it too. What this call moved stands, so a box
  /// with static ports says how much that is with `cut_short`.
  void await(Text reason) { signal(BoxCall::awaiting, Speech::reason, reason); }
  Doorbell& doorbell() const { return weir_call.context->doorbell; }
  Context& context() const { return *weir_call.context; }

  /// Says that this call did only its first `firings`: the static ports move that much.
  void cut_short(int firings) {
    weir_call.signals |= BoxCall::cut;
    weir_call.done = firings;
  }
  /// Ends the box after this call.
  void finish() { weir_call.signals |= BoxCall::finished; }
  /// Ends the box after the first `firings` of this call.
  void finish(int firings) {
    cut_short(firings);
    finish();
  }
  /// Fails the run.
  void fail(Text text) const { signal(BoxCall::failed, Speech::failure, text); }
  /// Tells the user something, such as a count of clipped samples.
  void note(Text text) const { signal(0, Speech::note, text); }

 private:
  void signal(byte signals, Speech speech, Text text) const {
    weir_call.signals |= signals;
    if (context().hear != nullptr) context().hear(context(), weir_call.node, speech, text);
  }
};

/// Lists a box's ports, parameters and arrays, and any other member that `Configure` sets.
#define WEIR_MEMBERS(...)                                                              \
  template <class Visit> auto weir_members(Visit visit) { return visit(__VA_ARGS__); } \
  static constexpr const char* weir_member_names = #__VA_ARGS__

}  // namespace weir
