// Queues: one writer and any number of readers on one thread. Tokens are always contiguous, because what is still
// needed is copied to the front when the writer nears the end.
#include <weir/copy.hpp>

#include "scheduler/run/part.hpp"

namespace weir::run {

Index Part::oldest(int queue, int* slowest) const {
  Index oldest = tables_.queue_states[queue].write;
  for (const int r : tables_.queues[queue].readers) {
    const int input = tables_.readers[r];
    const Index needed = reader(input).read - tables_.inputs[input].history();
    if (reader(input).fate != Fate::open || needed > oldest) continue;
    oldest = needed;
    if (slowest != nullptr) *slowest = input;
  }
  return oldest;
}

Index Part::depth(int queue) const {
  int slowest = none;
  oldest(queue, &slowest);
  return slowest == none ? 0 : max<Index>(held(slowest), 0);
}

Index Part::room(int q, Index wanted) {
  const QueueSpec& spec = tables_.queues[q];
  const Queue& queue = tables_.queue_states[q];
  const Index free = capacity(q) - queue.write;
  Index shift = oldest(q);
  const Index kept = queue.write - shift;
  // Copying little keeps the queue in cache. Copying much to gain little would make a deep queue quadratic.
  const bool worthwhile = free >= wanted ? kept <= shift / 8 : queue.tight || kept / 2 <= shift;
  if (!worthwhile) return free;

  const Index misaligned = -kept & (spec.alignment - 1);
  if (misaligned <= shift && free + shift - misaligned >= min(wanted, free + shift)) shift -= misaligned;
  if (shift == 0) return free;
  move_tokens(q, address(q, 0), shift);
  return free + shift;
}

/// Drops the first `shift` tokens, and puts the rest at the start of `memory`.
void Part::move_tokens(int q, byte* memory, Index shift) {
  Queue& queue = tables_.queue_states[q];
  queue.write -= shift;
  if (queue.write > 0) copy_bytes(memory, address(q, shift), Index{queue.write} * tables_.queues[q].token_bytes);
  queue.data = memory;
  for (const int r : tables_.queues[q].readers) {
    Reader& each = tables_.reader_states[tables_.readers[r]];
    if (each.fate == Fate::open) each.read -= shift;
  }
}

void Part::commit(int queue, Index tokens) {
  if (tokens == 0) return;
  tables_.queue_states[queue].write += tokens;
  if (peaks != nullptr) peaks[queue] = max(peaks[queue], depth(queue));
  wake_readers(queue);
}

void Part::wake_readers(int queue) {
  for (const int r : tables_.queues[queue].readers) {
    const int node = tables_.inputs[tables_.readers[r]].node;
    Status& status = tables_.node_states[node].status;
    if (has(Ability::waiting) && status == Status::suspended) status = Status::ready;
    mark(node);
  }
}

void Part::release(int input, Index tokens) {
  tables_.reader_states[input].read += tokens;
  const int writer = tables_.queues[tables_.inputs[input].queue].node;
  if (state(writer).status == Status::wants_room) mark(writer);
}

void Part::move_queue(int q, byte* memory, Index capacity) {
  move_tokens(q, memory, oldest(q));
  tables_.queue_states[q].capacity = capacity;
  mark(tables_.queues[q].node);
}

bool Part::tighten(int q) {
  if (tables_.queue_states[q].tight) return false;
  tables_.queue_states[q].tight = true;
  mark(tables_.queues[q].node);
  return true;
}

}  // namespace weir::run
