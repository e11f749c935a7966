// A part's tables bound to box objects and memory on the host.
#pragma once

#include <array>
#include <functional>

#include "scheduler/plan/plan.hpp"
#include "scheduler/run/part.hpp"
#include "targets/host/crash.hpp"

namespace weir::host {

/// Takes what boxes have to say, from any thread.
class Listener {
 public:
  virtual void note(const std::string& text) = 0;
  virtual void fail(const std::string& text) = 0;

 protected:
  ~Listener() = default;
};

/// Makes the box at one end of a channel or farm.
using BridgeMaker = std::function<BoxInstance(const plan::Actor&)>;

/// A box of the class `End`, whose `member` points at what it is an end of.
template <class End, class Bridge> BoxInstance bridge_box(Bridge* End::* member, Bridge& bridge) {
  static constexpr BoxType type = detail::make_type<End>();
  BoxInstance end(type);
  static_cast<End&>(end.box()).*member = &bridge;
  return end;
}

class BoundPart {
 public:
  /// What a meter has seen of one node.
  struct Sample {
    int64 nanoseconds = 0;
    int64 firings = 0;
  };

  Context context;
  std::vector<Sample> samples;
  std::vector<run::Index> peaks;
  int64 first_period = 0;   ///< Where a replica last started afresh.
  unsigned watched_at = 0;  ///< For the Watcher.

  BoundPart(const Graph& graph, const plan::PartPlan& plan, const BridgeMaker& make_bridge, Listener& listener);
  BoundPart(const BoundPart&) = delete;
  BoundPart& operator=(const BoundPart&) = delete;

  const plan::PartPlan& plan() const { return plan_; }
  run::Part& part() { return part_; }
  const run::Part& part() const { return part_; }
  run::NodeSpec& spec(int node) { return nodes_[node]; }
  BoxInstance& box(int node) { return boxes_[node]; }
  const std::string& name(int node) const { return plan_.network.actors[node].name; }
  int64 position(int node) const { return nodes_[node].box == nullptr ? 0 : nodes_[node].box->position(); }
  /// Why the node last suspended or awaited.
  const char* reason(int node) const { return reasons_[node].data(); }

  /// Runs `action` on the part. A box's exception or misuse fails the run, and finishes that box.
  template <class Action> bool guarded(Action action) {
    const RunningPart running(*this);
    bool result = true;
    try {
      result = action(part_);
    } catch (...) {
      fail_with_exception();
    }
    if (part_.failed() && !fault_told_) tell_fault();
    return result;
  }

  void finish(int node);
  void flush();
  /// Finishes the sources, so that the rest drains. An input first gives what has been pushed so far.
  void stop();
  /// Finishes every node, whatever it holds.
  void halt();

  void measure_peaks();
  /// Starts users' boxes that state no cost with small calls.
  void throttle_unknown_costs(const Graph& graph);
  /// Doubles a queue, or adds what `allowed` bytes permit. Returns the bytes added.
  int64 grow(int queue, int64 allowed);

 private:
  static void hear(Context& context, int node, Speech speech, const char* text);
  void bind_node(int node, const Graph& graph, const BridgeMaker& make_bridge);
  void fail_with_exception();
  void tell_fault();

  const plan::PartPlan& plan_;
  Listener& listener_;
  std::vector<BoxInstance> boxes_;
  std::vector<run::NodeSpec> nodes_;
  std::vector<run::InputSpec> inputs_;
  std::vector<run::QueueSpec> queues_;
  std::vector<run::NodeState> node_states_;
  std::vector<run::Reader> reader_states_;
  std::vector<run::Queue> queue_states_;
  std::vector<std::uint32_t> marks_;
  std::vector<run::Stride> strides_;
  std::vector<run::Throttle> throttles_;
  std::vector<std::array<char, 120>> reasons_;
  Port played_port_;  ///< Stands in for the ports of nodes without boxes.
  std::shared_ptr<byte> memory_;
  std::vector<std::shared_ptr<byte>> grown_;
  run::Tables tables_;
  run::Part part_{tables_, context};
  bool fault_told_ = false;
};

}  // namespace weir::host
