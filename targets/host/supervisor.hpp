// Gathers every part's waits, acts on what follows from them, and knows how the run is going.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "targets/host/bound_part.hpp"
#include "targets/host/worker_pool.hpp"

namespace weir::host {

/// How long a stopped graph may take to drain.
inline constexpr int64 drain_nanoseconds = 650'000'000;

class Supervisor final : public Listener {
 public:
  using NoteTaker = std::function<void(const std::string&)>;

  Supervisor(const plan::Plan& plan, int64 memory_limit, WorkerPool& pool, NoteTaker take_note);

  /// The host's parts, in the plan's order, before any runs.
  void watch(BoundPart& part);
  /// A part on another target. The bell is rung for its orders, and for a stop.
  void watch_remote(int part, Doorbell& bell, bool queues_grow) { remotes_[part] = {&bell, queues_grow}; }

  void note(const std::string& text) override;
  /// The first failure is the run's; the sources stop and the rest drains.
  void fail(const std::string& text) override;
  void stop();

  /// Called by a part's own thread: publishes its waits, and carries out its orders. True if it had any.
  bool review(int part);
  bool review_unless_busy(int part);
  /// Without the lock if it can be, for a thread that runs every part of the host.
  bool review_alone(int part) { return remotes_.empty() ? publish(part) : review(part); }

  // For the thread that speaks for a remote part.
  /// Ignored while the part has orders to be taken.
  void review_remote(int part, const std::vector<run::Wait>& waits, const std::vector<std::string>& reasons);
  /// Each node that has an order, and the order.
  std::vector<std::pair<int, run::Wait::Order>> take_orders(int part);
  /// The part is over, and these were its last waits.
  void retire(int part, const std::vector<run::Wait>& waits);

  bool has_orders(int part) const { return has_orders_[part].load(std::memory_order_relaxed); }
  /// When the stop was asked for, on the steady clock; 0 if it has not been.
  int64 stopped_at() const { return stopped_at_.load(std::memory_order_relaxed); }
  bool all_finished() const { return all_finished_.load(std::memory_order_acquire); }
  std::string failure() const;
  /// The boxes of the deadlock, if that is how the run failed.
  const std::vector<std::string>& stalled() const { return stalled_; }

 private:
  struct Remote {
    Doorbell* bell = nullptr;
    bool queues_grow = false;
    std::vector<std::string> reasons;
  };

  bool publish(int part);
  void decide(int reporter);
  /// Gives each node that has an order to `carry_out`, and forgets the part's waits.
  template <class CarryOut> void hand_over(int part, CarryOut carry_out);
  bool obey(int part);
  void grow(BoundPart& part, int node);
  bool lets_grow(int part, const run::Wait& wait);
  void report_deadlock();
  std::string largest_queue() const;

  const plan::Plan& plan_;
  WorkerPool& pool_;
  NoteTaker take_note_;
  std::vector<BoundPart*> watched_;
  std::map<int, Remote> remotes_;
  std::vector<std::atomic<bool>> has_orders_;
  std::atomic<int64> stopped_at_ = 0;
  std::atomic<bool> all_finished_ = false;

  std::mutex reviewing_;
  std::vector<run::Wait> waits_;
  std::vector<std::string> stalled_;
  int64 memory_limit_;
  int64 memory_used_;

  mutable std::mutex speaking_;
  std::string failure_;
};

}  // namespace weir::host
