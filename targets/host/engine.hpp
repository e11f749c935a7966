// One run of a plan on the host: on worker threads, or step by step on the caller's.
#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <thread>

#include "scheduler/run/channel.hpp"
#include "scheduler/tasks/task_scheduler.hpp"
#include "targets/host/farm.hpp"
#include "targets/host/meter.hpp"
#include "targets/host/remote_part.hpp"
#include "targets/host/supervisor.hpp"
#include "targets/host/watcher.hpp"

namespace weir::host {

struct EngineOptions {
  int64 memory = 0;
  double latency = 0;  ///< Seconds.
  bool measure = false;
  bool trace = false;
  bool pin = false;
  int priority = 0;
  Supervisor::NoteTaker on_note;
  TaskGraph* task_graph = nullptr;
};

/// The box that sends into a channel, or receives from it.
BoxInstance channel_end(plan::Actor::Kind kind, run::Channel& channel);

class Engine {
 public:
  /// There must be a route to each part of another target that has nodes.
  Engine(const Graph& graph, const plan::Plan& plan, EngineOptions options, std::vector<links::Route> routes = {});
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Starts the parts on other targets, unless that has been done.
  void connect();
  /// Resets the boxes, sources first, unless that has been done.
  void begin();
  /// Gives every part a turn on this thread. False if nothing could be done.
  bool step();
  /// Steps until the run is over, waiting for the outside world where it must.
  void drain();
  /// Starts a thread for each part. `on_end` is called on the last to end.
  void start(const std::function<void()>& on_end = {});
  void watch(Watcher& watcher) { watcher_ = &watcher; }
  void stop() { supervisor_.stop(); }
  /// Waits for the threads; without any, ends what has not ended.
  void join();

  bool finished() const { return supervisor_.all_finished(); }
  bool has_threads() const { return !threads_.empty(); }
  /// From 0 to 1; negative where no source knows its length.
  double progress() const;
  run::Channel& channel(int index) { return channels_[index]; }
  /// Rung when a port of the graph gets tokens or room.
  Doorbell& port_bell() { return port_bell_; }

  // What a finished run leaves to be read.
  const Graph& graph() const { return graph_; }
  const plan::Plan& plan() const { return plan_; }
  const Supervisor& supervisor() const { return supervisor_; }
  std::deque<Farm>& farms() { return farms_; }
  const std::deque<RemotePart>& remotes() const { return remotes_; }
  BoundPart& part(int thread) { return workers_[thread].part; }
  const Meter* meter(int thread) const { return workers_[thread].meter.get(); }
  int64 began_at() const { return began_at_; }
  int64 ended_at() const { return ended_at_; }

 private:
  struct alignas(64) Worker {
    Worker(const Graph& graph, const plan::PartPlan& plan, const BridgeMaker& make_bridge, Listener& listener)
        : part(graph, plan, make_bridge, listener) {}

    BoundPart part;
    std::unique_ptr<Meter> meter;
    int64 next_tick = 0;
    unsigned steps = 0;
    bool stopped = false;
    std::atomic<double> progress = -1;
  };

  BoxInstance make_bridge(const plan::Actor& actor);
  void schedule_tasks_on(Workers* workers);
  void work(int index);
  bool advance(int index, bool alone);
  bool tick(int index, int64 now, bool alone);
  void rest(int index);
  void heed_stop(Worker& worker);
  void observe(int worker, BoundPart& part);
  void drive(BoundPart& replica, int worker);

  const Graph& graph_;
  const plan::Plan& plan_;
  EngineOptions options_;
  int64 tick_;
  Watcher* watcher_ = nullptr;
  bool spins_ = false;
  WorkerPool pool_;
  std::optional<TaskScheduler> tasks_;
  Supervisor supervisor_;
  Doorbell port_bell_;
  std::vector<std::shared_ptr<byte>> channel_memory_;
  std::deque<run::Channel> channels_;
  std::deque<Farm> farms_;
  std::deque<Worker> workers_;
  std::deque<RemotePart> remotes_;
  std::vector<std::thread> threads_;
  std::mutex starting_;  ///< Holds the workers back until all have been made, which allocates.
  std::atomic<int> running_ = 0;
  int64 began_at_ = 0;
  int64 ended_at_ = 0;
};

}  // namespace weir::host
