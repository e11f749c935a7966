#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "graphs/number.hpp"
#include "graphs/rehearsal.hpp"
#include "targets/host/steering/controls.hpp"

namespace weir {
namespace {

using host::Dial;
using Bits = std::atomic<std::uint64_t> Dial::*;

/// Puts a value to the box's checks, beside one set of values of its other numbers.
void rehearse(Rehearser& rehearser, const Dial& turned, std::uint64_t bits, Bits others) {
  const BoxInstance& box = rehearser.rewind();
  for (const Dial* dial : turned.helm.dials) {
    if (dial->element == Element::any) continue;
    const NamedMember& member = box.members()[dial->member];
    const std::uint64_t value = dial == &turned ? bits : (dial->*others).load();
    std::memcpy(member.address, &value, member.item_bytes);
  }
  rehearser.run();
}

}  // namespace

Knob::Knob(Dial& dial) : dial_(&dial) {
  const GraphNode& node = dial.controls.node_of(dial);
  if (!node.rehearsal) return;
  rehearser_ = std::make_unique<Rehearser>(node.rehearsal, node.name);
  rehearser_->rewind();
  rehearser_->run();  // For its memory.
  rehearser_->give(dial.controls.member_of(dial).name);
}

Knob& Knob::operator=(const Knob& other) {
  Knob copy(other);
  dial_ = copy.dial_;
  rehearser_ = std::move(copy.rehearser_);
  return *this;
}

Knob::~Knob() = default;

void Knob::set(double value) {
  Dial& dial = *dial_;
  if (dial.controls.records()) return dial.controls.set(dial.name, Literal(value).text(), host::at_once);
  if (dial.controls.member_of(dial).role == Member::Role::flag && value != 0 && value != 1)
    throw GraphError({}, fmt::format("{} must be 1 or 0, for true or false, not {}", dial.name, value));
  std::uint64_t bits = 0;
  if (const auto refusal = store_number(Number::of(value), dial.element, &bits))
    throw GraphError({}, fmt::format("{} {}", dial.name, *refusal));
  if (rehearser_) {
    rehearse(*rehearser_, dial, bits, &Dial::bits);
    const auto will_change = [&](const Dial* other) { return other != &dial && other->bits != other->last_bits; };
    if (std::ranges::any_of(dial.helm.dials, will_change)) rehearse(*rehearser_, dial, bits, &Dial::last_bits);
  }
  dial.helm.turn(dial, bits);
}

}  // namespace weir
