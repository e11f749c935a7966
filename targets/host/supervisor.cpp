#include "targets/host/supervisor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "targets/host/messages.hpp"
#include "targets/host/processor.hpp"

namespace weir::host {

using Order = run::Wait::Order;

constexpr const char* memory_advice =
    "  help: tokens arrive there faster than they are taken; if they will be taken in the end, raise --memory";

Supervisor::Supervisor(const plan::Plan& plan, int64 memory_limit, WorkerPool& pool, NoteTaker take_note)
    : plan_(plan),
      pool_(pool),
      take_note_(std::move(take_note)),
      has_orders_(plan.parts.size()),
      waits_(plan.vertices.size()),
      memory_limit_(memory_limit),
      memory_used_(plan.bytes_on(0)) {}

void Supervisor::watch(BoundPart& part) { watched_.push_back(&part); }

void Supervisor::note(const std::string& text) {
  const std::scoped_lock lock(speaking_);
  if (take_note_) take_note_(text);
}

void Supervisor::fail(const std::string& text) {
  {
    const std::scoped_lock lock(speaking_);
    if (failure_.empty()) failure_ = text;
  }
  stop();
}

std::string Supervisor::failure() const {
  const std::scoped_lock lock(speaking_);
  return failure_;
}

void Supervisor::stop() {
  int64 running = 0;
  stopped_at_.compare_exchange_strong(running, nanoseconds());
  for (BoundPart* each : watched_) std::atomic_ref(each->context.stopping).store(true, std::memory_order_relaxed);
  for (const auto& [part, remote] : remotes_) remote.bell->ring();
  pool_.wake();
}

bool Supervisor::review(int part) {
  const std::scoped_lock lock(reviewing_);
  return publish(part);
}

bool Supervisor::review_unless_busy(int part) {
  const std::unique_lock lock(reviewing_, std::try_to_lock);
  return lock.owns_lock() && publish(part);
}

bool Supervisor::publish(int part) {
  const bool obeyed = obey(part);
  const int base = plan_.parts[part].first_vertex;
  watched_[part]->part().report(waits_.data() + base, base);
  decide(part);
  return obey(part) || obeyed;
}

void Supervisor::review_remote(int part, const std::vector<run::Wait>& waits, const std::vector<std::string>& reasons) {
  const std::scoped_lock lock(reviewing_);
  if (has_orders(part)) return;
  remotes_.at(part).reasons = reasons;
  for (int v = plan_.parts[part].first_vertex; const run::Wait& wait : waits) {
    waits_[v] = wait;
    // Any queue in a stall that can grow goes first.
    if (wait.kind == run::Wait::Kind::room && !remotes_.at(part).queues_grow) waits_[v].held += endless / 2;
    ++v;
  }
  decide(run::none);
}

void Supervisor::retire(int part, const std::vector<run::Wait>& waits) {
  const std::scoped_lock lock(reviewing_);
  for (int v = plan_.parts[part].first_vertex; const run::Wait& wait : waits)
    waits_[v++] = {.kind = run::Wait::Kind::finished, .drained = wait.drained, .count = wait.count};
  decide(run::none);
}

/// Wakes each part that has orders, but for the one whose thread this is.
void Supervisor::decide(int reporter) {
  if (run::oversee(plan_.topology(), waits_.data())) report_deadlock();
  for (int p = 0; p < std::ssize(plan_.parts); ++p) {
    const auto first = waits_.begin() + plan_.parts[p].first_vertex;
    if (std::none_of(first, first + plan_.parts[p].network.size(),
                     [](const run::Wait& wait) { return wait.order != Order::no_order; }))
      continue;
    has_orders_[p] = true;
    if (p != reporter) (p < plan_.threads ? watched_[p]->context.doorbell : *remotes_.at(p).bell).ring();
  }
  if (std::ranges::all_of(waits_, [](const run::Wait& wait) { return wait.kind == run::Wait::Kind::finished; }) &&
      !all_finished_.exchange(true))
    pool_.wake();
}

template <class CarryOut> void Supervisor::hand_over(int p, CarryOut carry_out) {
  has_orders_[p] = false;
  for (const int node : plan_.parts[p].network.all()) {
    run::Wait& wait = waits_[plan_.parts[p].first_vertex + node];
    if (wait.order != Order::no_order) carry_out(node, wait);
    // Until the part reports again, nothing is to be concluded from what it said before.
    if (wait.kind != run::Wait::Kind::finished) wait = {.closing = wait.closing, .count = wait.count};
  }
}

bool Supervisor::obey(int p) {
  if (!has_orders(p)) return false;
  hand_over(p, [&](int node, const run::Wait& wait) {
    if (wait.order == Order::grow) grow(*watched_[p], node);
    else watched_[p]->finish(node);
  });
  return true;
}

std::vector<std::pair<int, Order>> Supervisor::take_orders(int p) {
  const std::scoped_lock lock(reviewing_);
  std::vector<std::pair<int, Order>> orders;
  hand_over(p, [&](int node, const run::Wait& wait) {
    orders.emplace_back(node, wait.order == Order::grow && lets_grow(p, wait) ? Order::grow : Order::finish);
  });
  return orders;
}

/// Accounts for doubling a remote part's full queue, or fails the run.
bool Supervisor::lets_grow(int p, const run::Wait& wait) {
  const plan::PartPlan& part = plan_.parts[p];
  const std::string& inlet = part.inlet(wait.port).name;
  if (!remotes_.at(p).queues_grow) {
    fail(
        fmt::format("{}: the queue to {} is full at {} tokens, and cannot grow there\n"
                    "  help: raise it under queues: in the mapping",
                    part.name, inlet, part.queues[part.inputs[wait.port].queue].capacity));
    return false;
  }
  if (wait.held > memory_limit_ - memory_used_) {
    fail(fmt::format("{}: the queue to {} is full at {} bytes, and would pass the memory limit of {}\n{}", part.name,
                     inlet, wait.held, memory_limit_, memory_advice));
    return false;
  }
  memory_used_ += wait.held;
  return true;
}

void Supervisor::grow(BoundPart& bound, int node) {
  if (bound.part().state(node).status != run::Status::wants_room) return;
  const int queue = bound.part().full_queue(node);
  const int64 added = bound.grow(queue, memory_limit_ - memory_used_);
  memory_used_ += added;
  if (added > 0 || bound.part().tighten(queue)) return;
  const run::Wait& wait = waits_[bound.plan().first_vertex + node];
  fail(
      fmt::format("the queues have reached the memory limit of {} bytes; the largest is the one to {}\n"
                  "  {}\n{}",
                  memory_limit_, largest_queue(), describe_wait(bound.plan(), node, wait, ""), memory_advice));
  bound.finish(node);
}

/// Capacities change only under the lock that the caller holds, so those of other threads can be read.
std::string Supervisor::largest_queue() const {
  constexpr int most_names = 4;
  std::string name;
  int64 largest = -1;
  for (BoundPart* each : watched_)
    for (int q = 0; q < std::ssize(each->plan().queues); ++q) {
      const int64 bytes = each->part().tables().queue_states[q].capacity * each->plan().queues[q].token_bytes;
      if (bytes <= largest) continue;
      largest = bytes;
      const run::Range readers = each->plan().queues[q].readers;
      name.clear();
      for (int r = readers.first; r < std::min(readers.last, readers.first + most_names); ++r)
        name += (name.empty() ? "" : " and ") + each->plan().inlet(each->plan().readers[r]).name;
    }
  return fmt::format("{} ({} bytes)", name, largest);
}

void Supervisor::report_deadlock() {
  // A stopped run may well end with boxes waiting for what the sources would have given.
  if (stopped_at() != 0) return;
  for (const plan::PartPlan& part : plan_.parts)
    for (const int node : part.network.all())
      if (waits_[part.first_vertex + node].deadlocked && part.network.actors[node].origin != run::none)
        stalled_.push_back(part.network.actors[node].name);
  fail(describe_deadlock(plan_, waits_.data(), [this](int part, int node) {
    return part < plan_.threads ? watched_[part]->reason(node) : remotes_.at(part).reasons[node].c_str();
  }));
}

}  // namespace weir::host
