#include "targets/host/engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "targets/host/processor.hpp"

namespace weir::host {
namespace {

using Kind = plan::Actor::Kind;

constexpr std::chrono::microseconds doze(200);
constexpr unsigned steps_between_clocks = 4;

/// Small batches are passed on, sinks flushed and stalls looked for this often while a thread is busy.
int64 tick_for(const plan::Plan& plan, double latency) {
  constexpr int64 review_allowance = 2000;
  return std::max(std::clamp<int64>(static_cast<int64>(latency * 1e9 / 4), 100'000, 5'000'000),
                  std::ssize(plan.vertices) * review_allowance);
}

double progress_of(const BoundPart& part) {
  double least = -1;
  for (const int node : part.plan().network.all()) {
    const Conduct& conduct = part.plan().network.actors[node].conduct;
    const int64 length = conduct.firings != endless ? conduct.firings : conduct.expected_firings;
    if (length == 0) continue;
    const double done = std::min(static_cast<double>(part.position(node)) / static_cast<double>(length), 1.0);
    if (least < 0 || done < least) least = done;
  }
  return least;
}

}  // namespace

BoxInstance channel_end(Kind kind, run::Channel& channel) {
  return kind == Kind::send ? bridge_box(&run::send::channel, channel) : bridge_box(&run::receive::channel, channel);
}

Engine::Engine(const Graph& graph, const plan::Plan& plan, EngineOptions options, std::vector<links::Route> routes)
    : graph_(graph),
      plan_(plan),
      options_(std::move(options)),
      tick_(tick_for(plan, options_.latency)),
      pool_(static_cast<int>(plan.farms.size()) + 4 * plan.threads),
      supervisor_(plan, options_.memory, pool_, options_.on_note) {
  wire(port_bell_);
  for (const plan::ChannelPlan& channel : plan.channels) {
    channel_memory_.push_back(allocate_zeros(static_cast<std::size_t>(channel.capacity) * channel.token_bytes));
    channels_.emplace_back(channel_memory_.back().get(), channel.capacity, channel.token_bytes);
  }
  for (const plan::FarmPlan& each : plan.farms) {
    Farm& farm = farms_.emplace_back(graph, each, supervisor_,
                                     [this](BoundPart& replica, int worker) { drive(replica, worker); });
    if (options_.measure) farm.for_each_replica([](BoundPart& replica) { replica.measure_peaks(); });
    pool_.share(farm);
  }
  for (int thread = 0; thread < plan.threads; ++thread) {
    Worker& worker = workers_.emplace_back(
        graph, plan.parts[thread], [this](const plan::Actor& actor) { return make_bridge(actor); }, supervisor_);
    pool_.enrol(worker.part.context);
    supervisor_.watch(worker.part);
    worker.part.throttle_unknown_costs(graph);
    if (options_.measure) worker.part.measure_peaks();
    if (options_.measure || options_.trace) worker.meter = std::make_unique<Meter>(options_.trace);
  }
  const auto bell_of = [&](int index) { return index == run::none ? &port_bell_ : &part(index).context.doorbell; };
  for (std::size_t c = 0; c < channels_.size(); ++c) {
    if (plan.channels[c].from < plan.threads) channels_[c].ring_for_room(bell_of(plan.channels[c].from));
    if (plan.channels[c].to < plan.threads) channels_[c].ring_for_tokens(bell_of(plan.channels[c].to));
  }
  for (links::Route& route : routes)
    remotes_.emplace_back(plan, std::move(route), channels_, supervisor_, options_.measure, options_.trace);
  schedule_tasks_on(nullptr);
}

Engine::~Engine() {
  stop();
  join();
}

BoxInstance Engine::make_bridge(const plan::Actor& actor) {
  if (actor.kind == Kind::send || actor.kind == Kind::receive) return channel_end(actor.kind, channels_[actor.bridge]);
  return farms_[actor.bridge].make_end(actor.kind);
}

void Engine::schedule_tasks_on(Workers* workers) {
  tasks_.emplace(workers);
  for (Worker& worker : workers_) worker.part.context.tasks = &*tasks_;
  if (options_.task_graph != nullptr) tasks_->record(*options_.task_graph);
  if (options_.trace)
    tasks_->trace(
        [this](int worker, Text name, int64 from, int64 to) { workers_[worker].meter->ran_task(name, from, to); });
}

void Engine::connect() {
  for (RemotePart& remote : remotes_) remote.connect();
}

void Engine::begin() {
  if (began_at_ != 0) return;
  connect();
  const FloatingPointMode mode;
  began_at_ = nanoseconds();
  for (const run::Stage stage : {run::Stage::sources, run::Stage::middle, run::Stage::sinks})
    for (Worker& worker : workers_) {
      worker.next_tick = began_at_ + tick_;
      const bool started = worker.part.guarded([stage](run::Part& part) { return part.start(stage); });
      if (started && supervisor_.failure().empty()) continue;
      for (Worker& each : workers_) each.part.halt();
      return;
    }
}

bool Engine::step() {
  begin();
  const FloatingPointMode mode;
  bool moved = false;
  for (int index = 0; index < plan_.threads; ++index) moved |= advance(index, true);
  if (moved) return true;
  for (int index = 0; index < plan_.threads; ++index) {
    part(index).flush();
    moved |= supervisor_.review_alone(index);
  }
  for (const Worker& worker : workers_) moved |= worker.part.context.doorbell.has_rung();
  return moved && !finished();
}

void Engine::drain() {
  while (!finished()) {
    if (step() || finished()) continue;
    if (plan_.threads == 1 && supervisor_.stopped_at() == 0) sleep_until_rung(part(0).context.doorbell);
    else std::this_thread::sleep_for(doze);
  }
}

void Engine::start(const std::function<void()>& on_end) {
  if (plan_.threads > 1) {
    // With more threads than processors, spinning would keep the awaited thread from running.
    spins_ = plan_.threads <= usable_processors();
    for (Worker& worker : workers_) worker.part.context.workers = &pool_;
  }
  begin();
  if (plan_.threads > 1) schedule_tasks_on(&pool_);  // Not sooner, since Reset has no threads to pin tasks to.
  running_ = plan_.threads;
  const std::scoped_lock lock(starting_);
  for (int index = 0; index < plan_.threads; ++index)
    threads_.emplace_back([this, index, on_end] {
      std::unique_lock{starting_}.unlock();
      work(index);
      if (--running_ > 0) return;
      ended_at_ = nanoseconds();
      port_bell_.ring();
      if (on_end) on_end();
    });
}

void Engine::join() {
  for (std::thread& thread : threads_)
    if (thread.joinable()) thread.join();
  if (ended_at_ == 0) {
    for (Worker& worker : workers_) worker.part.halt();
    ended_at_ = nanoseconds();
  }
  for (RemotePart& remote : remotes_) remote.join();
}

double Engine::progress() const {
  double least = -1;
  for (const Worker& worker : workers_)
    if (const double done = worker.progress.load(std::memory_order_relaxed); done >= 0 && (least < 0 || done < least))
      least = done;
  return least;
}

void Engine::work(int index) {
  const CrashStack crash_stack;
  const FloatingPointMode mode;
  try {
    if (options_.pin) pin_thread(index);
    if (options_.priority > 0) raise_priority(options_.priority);
  } catch (const std::system_error& error) {
    supervisor_.fail(error.what());
  }
  while (!finished())
    if (!advance(index, false)) rest(index);
}

/// One step of a part or, if it has nothing to do, one piece of shared work.
bool Engine::advance(int index, bool alone) {
  Worker& worker = workers_[index];
  if (supervisor_.stopped_at() != 0) heed_stop(worker);
  bool hurry = false;
  bool moved = false;
  if (++worker.steps % steps_between_clocks == 0)
    if (const int64 now = nanoseconds(); now > worker.next_tick) {
      moved = tick(index, now, alone);
      hurry = true;
    }
  if (!alone && supervisor_.has_orders(index)) supervisor_.review(index);
  observe(index, worker.part);
  moved |= worker.part.guarded([hurry](run::Part& part) { return part.step(hurry); });
  if (hurry) worker.part.flush();
  return moved || pool_.help(index);
}

bool Engine::tick(int index, int64 now, bool alone) {
  Worker& worker = workers_[index];
  worker.next_tick = now + tick_;
  worker.progress.store(progress_of(worker.part), std::memory_order_relaxed);
  if (worker.meter) worker.meter->tick();
  const bool ordered = alone ? supervisor_.review_alone(index) : supervisor_.review_unless_busy(index);
  // Threads that are never idle must still give shared work its turn.
  return pool_.help(index) || ordered;
}

void Engine::rest(int index) {
  Worker& worker = workers_[index];
  Doorbell& bell = worker.part.context.doorbell;
  const int64 start = worker.meter ? nanoseconds() : 0;
  worker.part.flush();
  const bool soon_busy = spins_ && spin_until_rung(bell);
  if (!soon_busy && !supervisor_.review(index) && !finished()) {
    // A stopped thread must be up in time to end whatever has not drained.
    if (supervisor_.stopped_at() == 0) sleep_until_rung(bell);
    else std::this_thread::sleep_for(doze);
  }
  if (worker.meter) worker.meter->rested(worker.part, start);
}

void Engine::heed_stop(Worker& worker) {
  if (!std::exchange(worker.stopped, true)) worker.part.stop();
  if (worker.part.part().done() || nanoseconds() < supervisor_.stopped_at() + drain_nanoseconds) return;
  for (int input = 0; input < std::ssize(worker.part.plan().inputs); ++input)
    if (const run::Index held = worker.part.part().held(input);
        held > 0 && worker.part.part().reader(input).fate == run::Fate::open)
      supervisor_.note(fmt::format("{}: {} tokens were not delivered in the time allowed for stopping",
                                   worker.part.plan().inlet(input).name, held));
  worker.part.halt();
}

void Engine::observe(int worker, BoundPart& part) {
  Meter* meter = workers_[worker].meter.get();
  if (meter != nullptr) meter->attach(part);
  if (watcher_ != nullptr) watcher_->before_step(worker, part, meter != nullptr);
}

void Engine::drive(BoundPart& replica, int worker) {
  replica.context.tasks = &*tasks_;
  replica.context.worker = worker;
  do {
    observe(worker, replica);
  } while (replica.guarded([](run::Part& part) { return part.step(); }));
}

}  // namespace weir::host
