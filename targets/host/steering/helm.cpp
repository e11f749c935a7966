#include "targets/host/steering/helm.hpp"

#include <cstring>
#include <utility>

namespace weir::host {

void Mailbox::put(PostedChange& change) {
  change.next = newest_.load(std::memory_order_relaxed);
  while (!newest_.compare_exchange_weak(change.next, &change)) {
  }
}

PostedChange* Mailbox::take() {
  PostedChange* oldest = nullptr;
  for (PostedChange* change = newest_.exchange(nullptr); change != nullptr;)
    change = std::exchange(change->next, std::exchange(oldest, change));
  return oldest;
}

void Helm::post(PostedChange& change) {
  if (change.position == at_once) {
    change.dial->turned = false;
    change.dial->bits = change.bits;
  }
  change.dial->last_bits = change.bits;
  inbox_.put(change);
  called_ = true;
}

void Helm::turn(Dial& dial, std::uint64_t bits) {
  dial.bits.store(bits, std::memory_order_relaxed);
  dial.last_bits.store(bits, std::memory_order_relaxed);
  dial.last_was_turned.store(true, std::memory_order_release);
  dial.turned_to.store(bits, std::memory_order_relaxed);
  dial.turned.store(true, std::memory_order_release);
  called_ = true;
}

void Helm::clear() {
  inbox_.take();
  first_ = last_ = nullptr;
  due_ = endless;
  for (Dial* dial : dials) dial->turned = dial->last_was_turned = false;
  replicas.clear();
}

void Helm::enqueue(PostedChange& change, int64 now) {
  change.made_at = max(change.position, now);
  PostedChange** link = first_ != nullptr && last_->made_at <= change.made_at ? &last_->next : &first_;
  while (*link != nullptr && (*link)->made_at <= change.made_at) link = &(*link)->next;
  change.next = std::exchange(*link, &change);
  if (change.next == nullptr) last_ = &change;
}

/// An idle replica is moved to where the change falls, since its `Update` may depend on that.
template <class Change> void Helm::make(BoxInstance& box, Change change) {
  if (replicas.empty()) return change(box);
  for (BoxInstance* replica : replicas) {
    replica->box().weir_call.position = box.box().position();
    change(*replica);
  }
}

void Helm::set_bits(Dial& dial, std::uint64_t bits, BoxInstance& box) {
  dial.bits.store(bits, std::memory_order_relaxed);
  make(box, [&](BoxInstance& each) {
    const NamedMember& member = each.members()[dial.member];
    std::memcpy(member.address, &bits, member.item_bytes);
    update(each);
  });
}

int64 Helm::attend(BoxInstance& box) {
  const int64 now = box.box().position();
  called_ = false;
  for (PostedChange* change = inbox_.take(); change != nullptr;) enqueue(*std::exchange(change, change->next), now);
  while (first_ != nullptr && first_->made_at <= now) {
    PostedChange& change = *std::exchange(first_, first_->next);
    if (change.table) make(box, [&](BoxInstance& each) { change.table->apply_to(each); });
    else set_bits(*change.dial, change.bits, box);
    made_.put(change);
  }
  for (Dial* dial : dials)
    if (dial->turned && dial->turned.exchange(false)) set_bits(*dial, dial->turned_to, box);
  return due_ = first_ != nullptr ? first_->made_at : endless;
}

}  // namespace weir::host
