#include "targets/host/farm.hpp"

#include <cstring>
#include <utility>

namespace weir::host {

struct Farm::scatter : run::BridgeEnd {
  Input<any> in;
  Farm* farm = nullptr;
  WEIR_MEMBERS(in);

  void Apply() {
    if (!farm->admits(granularity)) {
      // To the search for stalls the farm is full, however few its jobs.
      count = farm->collected_ + farm->plan_.replicas;
      cut_short(0);
      return await("a free replica");
    }
    farm->post(in.data(), granularity, context());
    count = farm->collected_ + farm->in_flight_;
  }
  void Finish() {
    farm->input_ended_ = true;
    doorbell().ring();
  }
};

struct Farm::collect : run::BridgeEnd {
  Output<any> out;
  Farm* farm = nullptr;
  WEIR_MEMBERS(out);

  void Reset() {
    farm->owner_ = &static_cast<BoundPart*>(context().owner)->part();
    farm->output_ = farm->owner_->tables().nodes[weir_call.node].queues.first;
  }
  void Apply() {
    if (farm->is_led_by_source()) farm->post_from_source(context());
    else if (farm->input_ended_ && farm->in_flight_ == 0 && farm->admits(0)) farm->post(nullptr, 0, context());
    Slot& slot = farm->slots_[farm->oldest()];
    if (farm->in_flight_ == 0 || slot.job.load(std::memory_order_acquire) != Job::done) {
      cut_short(0);
      return await("a replica's results");
    }
    cut_short(farm->deliver(slot, granularity));
    const run::Part& part = slot.replica.part();
    if (part.held(part.tables().inputs.size() - 1) > 0) return;
    if (part.tables().queue_states[part.tables().queues.size() - 1].ended) return finish();
    if (std::exchange(farm->refused_, false) && !farm->is_led_by_source()) doorbell().ring();
    slot.job.store(Job::no_job, std::memory_order_relaxed);
    --farm->in_flight_;
    count = ++farm->collected_;
    farm->first_in_line_.store(farm->oldest(), std::memory_order_relaxed);
  }
};

Farm::Farm(const Graph& graph, const plan::FarmPlan& plan, Listener& listener, Driver drive)
    : plan_(plan),
      drive_(std::move(drive)),
      helped_(plan.replicas),
      helms_(plan.replica.nodes.size()),
      without_reset_(helms_.size()) {
  for (int i = 0; i < plan.replicas; ++i) {
    Slot& slot = slots_.emplace_back(graph, plan.replica, listener);
    slot.replica.part().steering = &slot;
  }
}

BoxInstance Farm::make_end(plan::Actor::Kind kind) {
  return kind == plan::Actor::Kind::scatter ? bridge_box(&scatter::farm, *this) : bridge_box(&collect::farm, *this);
}

void Farm::steer(int node, Helm& helm) {
  helms_[node] = &helm;
  without_reset_[node] = *slots_[0].replica.spec(node).code;
  without_reset_[node].reset = nullptr;
  for (Slot& slot : slots_) helm.replicas.push_back(&slot.replica.box(node));
}

int64 Farm::Slot::allow(int node) {
  const int64 last = node == 0 ? until : endless;
  return !helms.empty() && helms[node] != nullptr ? min(helms[node]->allow(replica.box(node)), last) : last;
}

/// No box gets as far as this in a job of `count` more.
int64 Farm::periods_after(int64 count) const { return (fed_ + count) / plan_.run.period_in + 2; }

/// Whether a job may be posted now. One that may meet a change, or whose warm-up would reach back over one, waits for
/// the others to end, so that the latest replica can go on with it.
bool Farm::admits(int64 count) {
  refused_ = in_flight_ == std::ssize(slots_) || (in_flight_ > 0 && meets_change_);
  if (refused_) return false;
  bool meets_change = false;
  for (std::size_t node = 0, first = is_led_by_source() ? 0 : 1; node < helms_.size(); ++node)
    if (helms_[node] != nullptr)
      meets_change |= !helms_[node]->lets_run(periods_after(count) * plan_.run.repeats[node - first]);
  const bool warms_up_over_change = max<int64>(fed_ / plan_.run.period_in - plan_.run.warm_up, 0) < steady_from_;
  refused_ = in_flight_ > 0 && (meets_change || warms_up_over_change);
  if (!refused_) meets_change_ = meets_change;
  return !refused_;
}

/// Before the first change: resets the replicas' live boxes for the last time, since a `Reset` would lose what
/// `Update` builds up, such as an oscillator's phase.
void Farm::keep_changes() {
  for (Slot& slot : slots_) {
    if (&slot != &slots_[latest_]) {
      reclaim(slot);
      seek(slot);
    }
    for (int node = 0; node < std::ssize(helms_); ++node)
      if (helms_[node] != nullptr) slot.replica.spec(node).code = &without_reset_[node];
  }
}

/// Starts the replica afresh, a warm-up before what has been fed. Returns how far before, in input tokens.
int64 Farm::seek(Slot& slot) {
  const plan::Run& run = plan_.run;
  const int64 period = max<int64>(fed_ / run.period_in - run.warm_up, 0);
  slot.replica.guarded([&](run::Part& part) {
    part.rewind(true);
    int member = 0;
    for (const run::NodeSpec& node : part.tables().nodes)
      if (node.box != nullptr) node.box->weir_call.position = period * run.repeats[member++];
    return part.start(run::Stage::sources) && part.start(run::Stage::middle) && part.start(run::Stage::sinks);
  });
  slot.replica.first_period = period;
  slot.next_output = period * run.period_out;
  return fed_ - period * run.period_in;
}

/// Hands on `count` more tokens, or firings of a leading source; a count of 0 is the end of the input.
void Farm::post(const byte* tokens, int64 count, Context& owner) {
  if (!started_) owners_bell_ = &owner.doorbell;
  // With nothing in flight the last replica is already where the stream is, as it always is for a slow live source.
  const bool continues = in_flight_ == 0 && std::exchange(started_, true);
  if (in_flight_ > 0) latest_ = (latest_ + 1) % static_cast<int>(slots_.size());
  Slot& slot = slots_[latest_];
  reclaim(slot);
  const int64 earlier = continues ? 0 : seek(slot);
  run::Part& part = slot.replica.part();
  slot.helms = {helms_.data(), meets_change_ ? static_cast<int>(helms_.size()) : 0};
  if (meets_change_ && std::exchange(steady_from_, periods_after(count)) == 0) keep_changes();
  fed_ += count;
  if (is_led_by_source()) {
    slot.until = fed_;
    slot.replica.context.doorbell.ring();
  } else if (count == 0) {
    part.finish(0);
  } else {
    const int bytes = plan_.replica.queues[0].token_bytes;
    part.room(0, earlier + count);
    std::memcpy(part.write_at(0), tokens - earlier * bytes, (earlier + count) * bytes);
    part.commit(0, earlier + count);
  }
  if (++in_flight_ == 1) first_in_line_.store(latest_, std::memory_order_relaxed);
  slot.job.store(Job::posted, std::memory_order_release);
  if (owner.workers != nullptr && count * 4 >= plan_.run.job * plan_.run.period_in) owner.workers->wake();
}

void Farm::post_from_source(Context& owner) {
  const int64 last = plan_.replica.nodes[0].last_firing;
  const auto job = [&] { return min(plan_.run.job * plan_.run.period_in, last - fed_); };
  while ((fed_ < last || !started_) && admits(job())) post(nullptr, job(), owner);
}

/// Puts up to `most` results at the end of the owner's queue. Where that queue holds little, it is cheaper to move the
/// queue to the results, which spares this thread from fetching them out of another's cache.
int Farm::deliver(Slot& slot, int most) {
  run::Part& part = slot.replica.part();
  const int results = part.tables().inputs.size() - 1;
  const int64 warm_up = min<int64>(delivered_ - slot.next_output, part.held(results));
  part.release(results, warm_up);
  const int count = static_cast<int>(min<int64>(part.held(results), most));
  const run::QueueSpec& output = owner_->tables().queues[output_];
  byte* from = part.read_at(results);
  const run::Index kept = owner_->kept(output_);
  const bool has_grown = owner_->tables().queue_states[output_].capacity != output.capacity;
  if (from != owner_->write_at(output_) && !has_grown && kept < count / 2 && kept <= part.reader(results).read) {
    owner_->move_queue(output_, from - kept * output.token_bytes, output.capacity);
    lender_ = &slot;
  }
  if (byte* to = owner_->write_at(output_); to != from)
    std::memmove(to, from, static_cast<std::size_t>(count) * output.token_bytes);
  part.release(results, count);
  slot.next_output += warm_up + count;
  delivered_ += count;
  return count;
}

/// Brings the owner's queue home if it lies in this replica's memory.
void Farm::reclaim(const Slot& slot) {
  if (lender_ != &slot) return;
  lender_ = nullptr;
  const run::QueueSpec& output = owner_->tables().queues[output_];
  if (owner_->tables().queue_states[output_].capacity == output.capacity)
    owner_->move_queue(output_, output.memory, output.capacity);
}

bool Farm::help(int worker) {
  const int first = first_in_line_.load(std::memory_order_relaxed);
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    Slot& slot = slots_[(first + i) % slots_.size()];
    Job posted = Job::posted;
    if (slot.job.load(std::memory_order_relaxed) != posted || !slot.job.compare_exchange_strong(posted, Job::claimed))
      continue;
    if (helped_[worker] == 0) helped_[worker] = 1;
    drive_(slot.replica, worker);
    slot.job.store(Job::done, std::memory_order_release);
    owners_bell_->ring();
    return true;
  }
  return false;
}

}  // namespace weir::host
