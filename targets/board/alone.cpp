#include "targets/board/alone.hpp"

namespace weir::board {
namespace {

struct Decimal {
  char digits[12] = {};
  char* text = &digits[11];

  explicit Decimal(std::uint32_t number) {
    do *--text = static_cast<char>('0' + number % 10);
    while ((number /= 10) != 0);
  }
};

}  // namespace

void Alone::start(Say say) {
  for (const ChannelEnd& end : program_.channels) {
    if (end.sends) end.channel->ring_for_room(&context_.doorbell);
    else end.channel->ring_for_tokens(&context_.doorbell);
  }
  start_boxes(say);
}

void Alone::start_boxes(Say say) {
  say_ = say;
  context_.owner = this;
  context_.hear = hear;
  program_.configure();
  part_.steering = program_.steering;
  part_.rewind(false);
  if (part_.start(run::Stage::sources) && part_.start(run::Stage::middle) && part_.start(run::Stage::sinks)) return;
  finish_all();
}

bool Alone::step() {
  if (program_.go_straight == nullptr || careful_) return step_scheduled();
  context_.doorbell.answer();
  const Outcome outcome = program_.go_straight(part_);
  if (!outcome.needs_scheduler) return outcome.moved || (part_.flush(), failed_);
  hand_to_scheduler();
  return step_scheduled() || outcome.moved;
}

/// The firing loop does not note what each node waits for, so all are weighed again.
void Alone::hand_to_scheduler() {
  if (program_.go_straight == nullptr) return;
  careful_ = true;
  for (int node = 0; node < program_.tables.nodes.size(); ++node) part_.mark(node);
}

bool Alone::step_scheduled() {
  const bool moved = schedule();
  if (program_.go_straight != nullptr) careful_ = stopped_ || !may_go_straight();
  return moved;
}

/// The firing loop wakes no box, and knows nothing of endings.
bool Alone::may_go_straight() const {
  for (int node = 0; node < program_.tables.nodes.size(); ++node) {
    const run::NodeSpec& spec = program_.tables.nodes[node];
    const run::Status status = part_.state(node).status;
    if (status >= (spec.is_bridge ? run::Status::closing : run::Status::suspended)) return false;
    if (run::has(run::Ability::waiting) && part_.state(node).hint < spec.granularity) return false;
  }
  return true;
}

bool Alone::schedule() {
  const bool moved = part_.step();
  // One stream may stall while another keeps the board busy.
  const bool is_busy = moved && ++steps_ != 0;
  if (!is_busy) part_.flush();
  if (run::has(run::Ability::suspicion) && part_.failed() && !failed_)
    fail({node_name(part_.fault().node), " broke a rule of its ports; a run on the host says which\n"});
  if (failed_ && !stopped_) {
    finish_sources(nullptr);
    return true;
  }
  if (is_busy) return true;
  if (!run::has(run::Ability::oversight)) return end_stall() || moved || end_closing();
  return (may_stall() && review()) || moved;
}

/// An input is closed, not finished, so that what was pushed still goes through.
void Alone::stop() {
  hand_to_scheduler();
  for (const ChannelEnd& end : program_.channels)
    if (!end.sends) end.channel->close();
  finish_sources(&code_of<run::receive>);
}

void Alone::finish_sources(const BoxCode* spared) {
  stopped_ = context_.stopping = true;
  for (int node = 0; node < program_.tables.nodes.size(); ++node)
    if (const run::NodeSpec& spec = program_.tables.nodes[node]; spec.inputs.size() == 0 && spec.code != spared)
      part_.finish(node);
}

/// The plan proves that fixed rates never stall, until something ends.
bool Alone::may_stall() const { return program_.has_dynamic_rates || part_.has_finished_nodes(); }

bool Alone::review() {
  part_.report(program_.waits, 0);
  const bool deadlock = run::oversee(program_.topology, program_.waits) && !stopped_;
  bool ordered = false;
  for (int node = 0; node < program_.tables.nodes.size(); ++node) {
    const run::Wait& wait = program_.waits[node];
    if (wait.order == run::Wait::Order::no_order) continue;
    if (wait.order == run::Wait::Order::grow) fail_for_room(node);
    else if (deadlock && wait.deadlocked)
      fail({"deadlock: ", node_name(node), " waits on ", input_name(wait.port), "\n"});
    part_.finish(node);
    ordered = true;
  }
  return ordered;
}

bool Alone::end_stall() {
  const int node = part_.stalled_writer();
  if (node == run::none) return false;
  fail_for_room(node);
  part_.finish(node);
  return true;
}

/// With no sink left, learning what is left over is not worth waiting for.
bool Alone::end_closing() {
  if (finished() || part_.has_open_sink()) return false;
  finish_all();
  return true;
}

void Alone::finish_all() {
  for (int node = 0; node < program_.tables.nodes.size(); ++node) part_.finish(node);
}

void Alone::fail_for_room(int node) {
  const Decimal capacity(program_.tables.queues[part_.full_queue(node)].capacity);
  fail({"the queue to ", input_name(part_.held_up_at(node)), " is full at ", capacity.text,
        " tokens; raise it under queues: in the mapping\n"});
}

void Alone::tell_leftovers() const {
  for (int input = 0; input < program_.tables.inputs.size(); ++input)
    if (part_.reader(input).fate == run::Fate::left_over)
      tell({input_name(input), ": ", Decimal(part_.reader(input).wanted).text, " left over, too few for a firing\n"});
}

void Alone::hear(Context& context, int node, Speech speech, const char* text) {
  auto& self = *static_cast<Alone*>(context.owner);
  if (speech == Speech::reason) return;
  self.failed_ |= speech == Speech::failure;
  if (self.failed_) self.hand_to_scheduler();
  self.tell({self.node_name(node), ": ", text, "\n"});
}

void Alone::tell(std::initializer_list<const char*> pieces) const {
  for (const char* piece : pieces)
    if (say_ != nullptr && piece != nullptr) say_(piece);
}

void Alone::fail(std::initializer_list<const char*> pieces) {
  failed_ = true;
  tell(pieces);
}

const char* Alone::node_name(int node) const {
  const char* name = program_.names;
  while (node > 0) node -= static_cast<int>(*name++ == '\0');
  return name;
}

}  // namespace weir::board
