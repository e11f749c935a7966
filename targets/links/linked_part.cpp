#include "targets/links/linked_part.hpp"

#include "targets/board/platform.hpp"
#include "targets/links/endpoint.hpp"
#include "targets/links/system.hpp"

namespace weir::links {
namespace {

/// An idle part reports its waits after one quiet time, and a busy one after this many.
constexpr int quiets_between_reports = 50;
constexpr int64 second = 1000 * millisecond;

int narrow(run::Index count) { return static_cast<int>(min<run::Index>(count, INT32_MAX)); }

/// Why a node last waited. Nodes share a few of these, since a board has little memory.
struct Reason {
  int node = run::none;
  char text[60] = {};
};

class LinkedPart final : Wire, Hearer, run::Observer {
 public:
  LinkedPart(const board::Program& program, Span<Edge> edges, Frame* orders)
      : program_(program),
        orders_(orders),
        part_(program.tables, context_),
        endpoint_(*this, *this, edges, Frame::start) {}

  int run() {
    if (!await_host()) return 1;
    deputy_.appoint([](void* self) { static_cast<LinkedPart*>(self)->pump(); }, this);
    start_boxes();
    while (is_needed() && !(part_.done() && endpoint_.edges_ended())) take_turn();
    if (is_needed()) send_totals();
    while (is_needed()) pump_or_sleep();
    for (const int node : nodes()) finish(node);
    if (dismissed_) return 0;
    complain();
    return 1;
  }

 private:
  run::Range nodes() const { return {0, program_.tables.nodes.size()}; }
  bool is_needed() const { return !dismissed_ && endpoint_.trouble() == Trouble::no_trouble; }

  /// Whatever may run a box's code goes through this.
  template <class Work> auto in_boxes(Work work) {
    deputy_.leave();
    const auto result = work();
    deputy_.come_back();
    return result;
  }
  void finish(int node) {
    in_boxes([&] { return part_.finish(node), true; });
  }
  void flush() {
    in_boxes([&] { return part_.flush(), true; });
  }

  int read(Span<byte> room) override { return platform::link_read(room.data(), room.size()); }
  int write(Bytes head, Bytes body) override {
    const int sent = head.empty() ? 0 : platform::link_write(head.data(), head.size());
    return sent < head.size() || body.empty() ? sent : sent + max(platform::link_write(body.data(), body.size()), 0);
  }

  bool pump() { return endpoint_.pump(now_ = platform::nanoseconds()); }
  void sleep(const Doorbell& bell, int milliseconds) const {
    platform::idle(bell, {true, endpoint_.wants_to_write(), min(milliseconds, endpoint_.sleep_ms())});
  }
  void pump_or_sleep() {
    if (!pump()) sleep({}, heartbeat_ms);
  }
  /// The host always reads, so the wait is short.
  void send(Frame kind, Bytes payload = {}, Bytes more = {}) {
    while (is_needed() && !endpoint_.post(kind, payload, more)) pump_or_sleep();
  }

  bool await_host() {
    const Offer offer{protocol_version, program_.fingerprint};
    for (int64 next = 0; !endpoint_.is_open() && is_needed(); pump_or_sleep())
      if (now_ >= next && endpoint_.post(Frame::offer, bytes_of(offer)))
        next = platform::nanoseconds() + heartbeat_ms * millisecond;
    return is_needed();
  }

  bool hear(Frame kind, Bytes payload) override {
    if (kind == Frame::start) {
      if (!unpack(payload, start_) || start_.expected.version != protocol_version ||
          start_.expected.fingerprint != program_.fingerprint || start_.pace.most_payload < 1)
        return false;
      endpoint_.open(start_.pace);
      started_at_ = now_;
      return true;
    }
    // This may be within a box's call, so orders are only noted.
    int node = 0;
    if ((kind == Frame::finish || kind == Frame::grow) && unpack(payload, node) && nodes().contains(node)) {
      if (orders_[node] != Frame::finish) orders_[node] = kind;
      ++orders_heard_;
    } else if (kind == Frame::stop) {
      told_to_stop_ = true;
    } else if (kind == Frame::halt) {
      told_to_halt_ = true;
    } else if (kind == Frame::goodbye) {
      dismissed_ = true;
    } else {
      return false;
    }
    has_orders_ = true;
    return true;
  }

  void start_boxes() {
    context_.owner = this;
    context_.hear = hear_box;
    context_.nanoseconds = platform::nanoseconds;
    itemise = true;
    program_.configure();
    part_.steering = program_.steering;
    for (const board::ChannelEnd& end : program_.channels) {
      if (end.sends) end.channel->ring_for_room(&context_.doorbell);
      else end.channel->ring_for_tokens(&context_.doorbell);
    }
    part_.rewind(start_.queues_grow != 0);
    if (!in_boxes([&] {
          return part_.start(run::Stage::sources) && part_.start(run::Stage::middle) && part_.start(run::Stage::sinks);
        }))
      for (const int node : nodes()) finish(node);
    send(Frame::ready);
  }

  void take_turn() {
    const bool pumped = pump();
    if (has_orders_) obey();
    if (start_.timed_calls > 0) watch_calls();
    const bool rung = context_.doorbell.has_rung();
    const bool moved = in_boxes([&] { return part_.step(); });
    if (part_.failed() && !fault_told_) send_fault();
    if (moved || rung) {
      changed_at_ = now_;
      has_news_ = true;
    }

    const int64 quiet = start_.pace.quiet_ms * millisecond;
    if (has_news_ && (now_ - changed_at_ >= quiet || now_ - reported_at_ >= quiets_between_reports * quiet)) {
      flush();
      send_report();
    } else if (!moved && !pumped && !rung) {
      flush();
      sleep(context_.doorbell, has_news_ ? start_.pace.quiet_ms : heartbeat_ms);
    }
  }

  void obey() {
    has_orders_ = false;
    orders_obeyed_ = orders_heard_;
    context_.stopping = told_to_stop_;
    for (const int node : nodes()) {
      const Frame order = orders_[node];
      orders_[node] = Frame::no_frame;
      if (order == Frame::finish || told_to_halt_ || (told_to_stop_ && program_.tables.nodes[node].is_source))
        finish(node);
      else if (order == Frame::grow) grow(node);
    }
    context_.doorbell.ring();
  }

  void grow(int node) {
    if (part_.state(node).status != run::Status::wants_room || double_queue(part_, part_.full_queue(node))) return;
    send_text(node, Speech::failure, "the target has no memory left for its output's queue");
    finish(node);
  }

  void send_report() {
    has_news_ = false;
    part_.report(program_.waits, 0);
    for (const int node : nodes()) {
      const run::Wait& wait = program_.waits[node];
      send(Frame::wait,
           bytes_of(WaitMessage{node, static_cast<byte>(wait.kind), wait.closing, wait.holds_tokens, wait.drained,
                                wait.on, wait.port, wait.count, narrow(wait.held), narrow(wait.needed)}));
      if (wait.kind == run::Wait::Kind::any_input && reason_of(node).node == node)
        send_text(node, Speech::reason, reason_of(node).text);
    }
    send(Frame::report, bytes_of(orders_obeyed_));
    reported_at_ = now_;
  }

  void send_fault() {
    fault_told_ = true;
    const run::Fault& fault = part_.fault();
    if (fault.kind != run::Fault::Kind::no_fault)
      send(Frame::fault,
           bytes_of(FaultMessage{static_cast<int>(fault.kind), fault.node, fault.port, fault.asked, fault.allowed}));
  }

  void send_totals() {
    send_report();
    for (const int node : nodes())
      send(Frame::node_total,
           bytes_of(NodeTotal{node, program_.tables.nodes[node].box->position(), part_.state(node).calls}));
    for (int input = 0; input < program_.tables.inputs.size(); ++input)
      send(Frame::input_total,
           bytes_of(InputTotal{input, static_cast<int>(part_.reader(input).fate), part_.reader(input).wanted}));
    send(Frame::goodbye);
  }

  /// Says what was wrong with the link, if it can still carry that, and gives the host time to read it.
  void complain() {
    bool told = false;
    for (const int64 limit = now_ + second / 2; now_ < limit && !endpoint_.is_lost(); pump_or_sleep())
      told = told || endpoint_.post(Frame::trouble, bytes_of(endpoint_.trouble()));
  }

  Reason& reason_of(int node) { return reasons_[node % (sizeof reasons_ / sizeof reasons_[0])]; }

  static void hear_box(Context& context, int node, Speech speech, const char* text) {
    auto& self = *static_cast<LinkedPart*>(context.owner);
    if (text == nullptr) text = "";
    if (speech != Speech::reason) {
      self.deputy_.come_back();
      self.send_text(node, speech, text);
      return self.deputy_.leave();
    }
    if (self.program_.tables.nodes[node].is_bridge) return;
    Reason& reason = self.reason_of(node) = {.node = node};
    for (unsigned i = 0; i + 1 < sizeof reason.text && text[i] != '\0'; ++i) reason.text[i] = text[i];
  }

  void send_text(int node, Speech speech, const char* text) {
    constexpr int most = most_message_bytes - sizeof(SaidMessage);
    for (int left = static_cast<int>(__builtin_strlen(text));; left -= most, text += most) {
      send(Frame::said, bytes_of(SaidMessage{node, static_cast<byte>(speech), left <= most}),
           {reinterpret_cast<const byte*>(text), min(left, most)});
      if (left <= most) return;
    }
  }

  void watch_calls() {
    if (now_ >= calls_renewed_at_) {
      calls_renewed_at_ = now_ + second;
      calls_left_ = start_.timed_calls;
    }
    part_.observer = calls_left_ > 0 ? this : nullptr;
  }
  void enter() override { entered_at_ = platform::nanoseconds(); }
  void leave(run::Range called, int) override {
    const int64 duration = platform::nanoseconds() - entered_at_;
    const Box& box = *program_.tables.nodes[called.first].box;
    const int firings = (box.weir_call.signals & BoxCall::cut) != 0 ? box.weir_call.done : box.granularity;
    if (firings == 0 || calls_left_-- <= 0) return;
    deputy_.come_back();
    send(Frame::call, bytes_of(CallMessage{called.first, firings, entered_at_ - started_at_, duration}));
    deputy_.leave();
  }

  const board::Program& program_;
  Frame* orders_;  ///< For each node, what the host has asked and is yet to be done.
  [[no_unique_address]] Deputy deputy_;
  Context context_;
  run::Part part_;
  Endpoint endpoint_;
  Start start_ = {};
  Reason reasons_[8];
  int64 now_ = 0;
  int64 started_at_ = 0;
  int64 changed_at_ = 0;
  int64 reported_at_ = 0;
  int64 entered_at_ = 0;
  int64 calls_renewed_at_ = 0;
  int64 calls_left_ = 0;
  int orders_heard_ = 0;
  int orders_obeyed_ = 0;
  bool has_orders_ = false;
  bool told_to_stop_ = false;
  bool told_to_halt_ = false;
  bool dismissed_ = false;
  bool has_news_ = true;
  bool fault_told_ = false;
};

}  // namespace

int serve(const board::Program& program) {
  // Only the generated code knows these counts, and there is no heap.
  const Span<Edge> edges{static_cast<Edge*>(__builtin_alloca(program.channels.size() * sizeof(Edge))),
                         program.channels.size()};
  auto* orders = static_cast<Frame*>(__builtin_alloca(program.tables.nodes.size()));
  __builtin_memset(orders, 0, program.tables.nodes.size());
  for (int e = 0; e < edges.size(); ++e) edges[e] = {program.channels[e].channel, program.channels[e].sends};
  static LinkedPart part(program, edges, orders);  // Off the stack, so that the linker counts it.
  return part.run();
}

}  // namespace weir::links
