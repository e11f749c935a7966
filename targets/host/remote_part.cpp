#include "targets/host/remote_part.hpp"

#include <fmt/core.h>
#include <sys/eventfd.h>

#include <utility>

#include "targets/codegen/part_source.hpp"
#include "targets/host/messages.hpp"
#include "targets/host/processor.hpp"

namespace weir::host {
namespace {

using links::Frame;
using links::millisecond;
using links::Trouble;

/// How long a halted part has to give its totals.
constexpr int64 last_words_nanoseconds = 200 * millisecond;

}  // namespace

RemotePart::RemotePart(const plan::Plan& plan, links::Route route, std::deque<run::Channel>& channels,
                       Supervisor& supervisor, bool measures, bool traces)
    : plan_(plan.parts[route.part]),
      route_(std::move(route)),
      supervisor_(supervisor),
      ledger_(plan_),
      samples_(plan_.nodes.size()),
      meter_(measures || traces ? std::make_unique<Meter>(traces) : nullptr),
      bell_{{.rouse = [](Doorbell& rung) { eventfd_write(static_cast<Bell&>(rung).event.descriptor(), 1); }},
            {eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "eventfd"}} {
  for (const int c : codegen::channels_of(plan_)) {
    const bool sends = plan.channels[c].to == route_.part;
    edges_.push_back({&channels[c], sends});
    if (sends) channels[c].ring_for_tokens(&bell_);
    else channels[c].ring_for_room(&bell_);
  }
  supervisor_.watch_remote(route_.part, bell_, route_.queues_grow);
}

void RemotePart::connect() {
  if (!thread_.joinable() && !is_ready_) thread_ = std::thread([this] { attend(); });
  ready_.wait();
}

void RemotePart::join() {
  if (thread_.joinable()) thread_.join();
}

void RemotePart::become_ready() {
  if (!std::exchange(is_ready_, true)) ready_.count_down();
}

void RemotePart::attend() {
  std::unique_ptr<links::Connection> connection;
  try {
    if (supervisor_.stopped_at() == 0) {
      connection = route_.connect([this](const std::string& line) { supervisor_.note(plan_.name + ": " + line); });
      converse(*connection);
    }
  } catch (const std::exception& error) {
    fail(error.what());
  }
  for (const links::Edge& edge : edges_) {
    if (edge.sends) edge.channel->abandon();
    else edge.channel->close();
  }
  supervisor_.retire(route_.part, ledger_.waits);
  become_ready();
}

void RemotePart::converse(links::Connection& connection) {
  links::Endpoint& endpoint = endpoint_.emplace(connection, static_cast<Hearer&>(*this),
                                                Span{edges_.data(), static_cast<int>(edges_.size())}, Frame::offer);
  int64 stirred_at = nanoseconds();
  for (int64 next_look = 0; !is_over_;) {
    bell_.answer();
    if (!heed_stop()) break;
    give_orders();
    const int64 now = nanoseconds();
    if (now > next_look) {
      next_look = now + links::heartbeat_ms * millisecond;
      if (connection.is_computing()) endpoint.excuse(stirred_at = now);
    }
    const bool moved = endpoint.pump(now);
    if (is_over_) break;
    if (endpoint.trouble() != Trouble::no_trouble) fail(describe(endpoint.trouble(), &connection));
    else if (!endpoint.is_open() && now > stirred_at + route_.patience_ms * millisecond)
      fail(fmt::format("no part answered in {} s{}", route_.patience_ms / 1000.0, route_.advice));
    else if (!moved) sleep(connection);
  }
  if (endpoint.is_open() && endpoint.post(Frame::goodbye)) endpoint.pump(nanoseconds());
}

void RemotePart::give_orders() {
  if (supervisor_.has_orders(route_.part))
    for (const auto& [node, order] : supervisor_.take_orders(route_.part)) {
      orders_.push_back({order == run::Wait::Order::grow ? Frame::grow : Frame::finish, node});
      ++nodes_ordered_;
    }
  while (endpoint_->is_open() && !orders_.empty() &&
         endpoint_->post(orders_.front().kind, links::bytes_of(orders_.front().node)))
    orders_.pop_front();
}

/// False once the part has had all the time that a stopped run can give it.
bool RemotePart::heed_stop() {
  if (supervisor_.stopped_at() == 0) return true;
  if (!std::exchange(stopped_, true)) orders_.push_back({Frame::stop});
  const int64 late = nanoseconds() - supervisor_.stopped_at() - drain_nanoseconds;
  if (late > 0 && !std::exchange(halted_, true)) {
    orders_.push_back({Frame::halt});
    supervisor_.note(plan_.name + ": its tokens were not all delivered in the time allowed for stopping");
  }
  return late < last_words_nanoseconds;
}

void RemotePart::sleep(links::Connection& connection) {
  const std::atomic_ref state(bell_.state);
  std::uint32_t quiet = 0;
  if (!state.compare_exchange_strong(quiet, Doorbell::asleep)) return;
  connection.wait(bell_.event.descriptor(), endpoint_->wants_to_write(),
                  min(endpoint_->sleep_ms(), stopped_ ? 10 : 1000));
  state.exchange(0);  // Whatever rang is looked at before the next sleep.
}

bool RemotePart::hear(Frame kind, links::Bytes payload) {
  if (links::Offer offer{}; kind == Frame::offer && unpack(payload, offer)) {
    greet(offer);
  } else if (int obeyed = 0; kind == Frame::report && links::unpack(payload, obeyed)) {
    // One that crossed with an order is out of date, and another will follow.
    if (obeyed == nodes_ordered_) supervisor_.review_remote(route_.part, ledger_.waits, ledger_.reasons);
  } else if (Trouble trouble{}; kind == Frame::trouble && unpack(payload, trouble)) {
    fail(describe(trouble, nullptr));
  } else if (kind == Frame::ready) {
    become_ready();
  } else if (kind == Frame::goodbye) {
    is_over_ = true;
  } else if (ledger_.enter(kind, payload)) {
    act_on_ledger();
  } else {
    return false;
  }
  return true;
}

void RemotePart::greet(const links::Offer& offer) {
  constexpr const char* help = "\n  help: weir deploy puts this graph's own part there";
  if (is_over_) return;
  if (offer.version != links::protocol_version)
    return fail(fmt::format("the part speaks version {} of the link protocol, and this Weir version {}{}",
                            offer.version, links::protocol_version, help));
  if (offer.fingerprint != route_.fingerprint)
    return fail(fmt::format("the part was built from a different graph, mapping or parameters{}", help));
  links::Pace own = route_.pace;
  own.timeout_ms = route_.timeout_ms;
  endpoint_->open(own);
  endpoint_->post(Frame::start,
                  bytes_of(links::Start{offer, route_.pace, meter_ ? route_.timed_calls : 0, route_.queues_grow}));
  started_at_ = nanoseconds();
}

void RemotePart::act_on_ledger() {
  if (const auto said = std::exchange(ledger_.said, {})) {
    const std::string text = fmt::format("{} on {}: {}", plan_.network.actors[said->node].name, plan_.name, said->text);
    if (said->speech == Speech::failure) supervisor_.fail(text);
    else supervisor_.note(text);
  }
  if (const auto fault = std::exchange(ledger_.fault, {}))
    supervisor_.fail(fmt::format("{}: {}", plan_.name, describe_fault(plan_, *fault)));
  if (const auto call = std::exchange(ledger_.call, {}); call && meter_) {
    samples_[call->node].nanoseconds = min(samples_[call->node].nanoseconds + call->duration, endless / 2);
    samples_[call->node].firings += call->firings;
    meter_->record(
        {TraceEvent::Kind::call, call->node, &plan_, started_at_ + call->start, call->duration, call->firings});
  }
}

/// Without a connection, the trouble is what the part found.
std::string RemotePart::describe(Trouble trouble, links::Connection* connection) const {
  const char* way = connection != nullptr ? "from the part" : "from the host";
  switch (trouble) {
    case Trouble::lost: return "the link was lost" + (connection != nullptr ? ": " + connection->explain_loss() : "");
    case Trouble::silent:
      return fmt::format(
          "the link is cut: nothing has come {} for {} s\n"
          "  help: if one call of a box on a microcontroller can take so long, raise the target's timeout: in the "
          "mapping",
          way, route_.timeout_ms / 1000.0);
    case Trouble::corrupt: return fmt::format("a corrupt frame came {}", way);
    case Trouble::frame_missing: return fmt::format("a frame {} was lost, so the stream is corrupt", way);
    case Trouble::restarted: return "the part was reset during the run";
    default: return fmt::format("a frame that breaks the link protocol came {}", way);
  }
}

void RemotePart::fail(const std::string& text) {
  is_over_ = true;
  supervisor_.fail(fmt::format("{} ({}): {}", plan_.name, route_.link, text));
}

}  // namespace weir::host
