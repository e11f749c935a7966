// Replicas of a run of independent boxes. The owning thread cuts the stream into jobs and collects their results in
// order; any idle thread runs a job, on a replica that first recomputes the history that it lacks.
// Around a change to a live parameter, one replica goes on alone, and the others take the change from it.
#pragma once

#include <atomic>
#include <deque>

#include "targets/host/bound_part.hpp"
#include "targets/host/steering/helm.hpp"

namespace weir::host {

class Farm final : public SharedWork {
 public:
  /// Runs a replica until it has nothing to do, on the calling worker.
  using Driver = std::function<void(BoundPart& replica, int worker)>;

  Farm(const Graph& graph, const plan::FarmPlan& plan, Listener& listener, Driver drive);

  BoxInstance make_end(plan::Actor::Kind kind);
  /// Takes the changes for one of the replicas' nodes from `helm`.
  void steer(int node, Helm& helm);
  bool help(int worker) override;

  /// The replica that reached furthest, whose positions and leftovers are the run's.
  const BoundPart& latest() const { return slots_[latest_].replica; }
  template <class Visit> void for_each_replica(Visit visit) {
    for (Slot& slot : slots_) visit(slot.replica);
  }
  bool ran_on(int worker) const { return helped_[worker] != 0; }

 private:
  struct scatter;
  struct collect;
  enum class Job : byte { no_job, posted, claimed, done };

  struct Slot final : run::Steering {
    Slot(const Graph& graph, const plan::PartPlan& plan, Listener& listener) : replica(graph, plan, {}, listener) {}
    int64 allow(int node) override;

    BoundPart replica;
    Span<Helm* const> helms;  ///< By node, for a job that may meet a change; else empty.
    int64 until = endless;    ///< The firing at which a leading source stops.
    int64 next_output = 0;    ///< The place in the stream of the first token that it holds.
    alignas(64) std::atomic<Job> job = Job::no_job;
  };

  bool is_led_by_source() const { return plan_.replica.nodes[0].steered; }
  int oldest() const {
    return (latest_ + static_cast<int>(slots_.size()) + 1 - in_flight_) % static_cast<int>(slots_.size());
  }
  int64 periods_after(int64 count) const;
  bool admits(int64 count);
  void keep_changes();
  int64 seek(Slot& slot);
  void post(const byte* tokens, int64 count, Context& owner);
  void post_from_source(Context& owner);
  int deliver(Slot& slot, int most);
  void reclaim(const Slot& slot);

  const plan::FarmPlan& plan_;
  Driver drive_;
  std::deque<Slot> slots_;
  std::vector<byte> helped_;
  std::vector<Helm*> helms_;  ///< By node.
  std::vector<BoxCode> without_reset_;
  run::Part* owner_ = nullptr;
  int output_ = 0;  ///< The queue of the owner that takes the results.
  const Slot* lender_ = nullptr;
  Doorbell* owners_bell_ = nullptr;
  alignas(64) std::atomic<int> first_in_line_ = 0;
  int latest_ = 0;
  int in_flight_ = 0;
  int64 fed_ = 0;
  int64 delivered_ = 0;
  int64 steady_from_ = 0;  ///< The period before which all changes so far fell.
  std::uint32_t collected_ = 0;
  bool meets_change_ = false;  ///< The latest job, or the one just admitted.
  bool refused_ = false;       ///< A job waits to be admitted.
  bool started_ = false;
  bool input_ended_ = false;
};

}  // namespace weir::host
