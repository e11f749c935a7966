#include "graphs/rehearsal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace weir {

Rehearser::Rehearser(std::shared_ptr<const Rehearsal> rehearsal, std::string box_name)
    : rehearsal_(std::move(rehearsal)),
      name_(std::move(box_name)),
      box_(rehearsal_->box.clone()),
      given_(rehearsal_->given) {}

BoxInstance& Rehearser::rewind() {
  streams_ = rehearsal_->streams;
  box_.type().copy_members(&rehearsal_->box.box(), &box_.box());
  for (const NamedMember& member : box_.members()) {
    if (!member.family) continue;
    const Span<Port> shared = member.ports();
    auto* own = static_cast<Port*>(memory_for(member.address, shared.size() * sizeof(Port)));
    std::uninitialized_copy(shared.begin(), shared.end(), own);
    static_cast<PortFamily*>(member.address)->ports = {own, shared.size()};
  }
  return box_;
}

void Rehearser::run() {
  try {
    box_.type().configure(&box_.box(), *this);
  } catch (const GraphError&) {
    throw;
  } catch (const std::exception& error) {
    throw GraphError({}, fmt::format("{}: {}", name_, error.what()));
  }
}

Stream& Rehearser::operator[](const Port& port) {
  auto streams = streams_.begin();
  for (const NamedMember& member : box_.members()) {
    if (!member.is_port()) continue;
    const Span<Port> ports = member.ports();
    streams->resize(ports.size(), streams->empty() ? Stream() : streams->front());
    for (int index = 0; index < ports.size(); ++index)
      if (&ports[index] == &port) return (*streams)[index];
    ++streams;
  }
  throw error_at(&port, "configures a port that is not in its WEIR_MEMBERS", "");
}

double Rehearser::sample_rate() {
  if (rehearsal_->sample_rate > 0) return rehearsal_->sample_rate;
  throw error_at(nullptr, "would need a sample rate", "");
}

void Rehearser::resize(PortFamily& family, int ports) {
  if (ports == family.ports.size()) return;
  family.ports = {static_cast<Port*>(memory_for(&family, ports * sizeof(Port))), ports};
  std::uninitialized_fill_n(family.ports.data(), ports, Port(family.options));
}

bool Rehearser::is_given(const void* address) {
  const NamedMember* member = box_.member_at(address);
  return member != nullptr && std::ranges::count(given_, member->name) > 0;
}

void* Rehearser::allocate(Array& array, int64 count, std::size_t item_bytes) {
  if (count < 0 || count > INT32_MAX) throw error_at(&array, fmt::format("would hold {} items", count), "");
  array = {memory_for(&array, count * item_bytes), static_cast<int>(count)};
  // A working array may be a long delay line, and is for the run to use.
  const NamedMember* member = box_.member_at(&array);
  if (member == nullptr || member->role != Member::Role::work) std::memset(array.items, 0, count * item_bytes);
  return array.items;
}

GraphError Rehearser::error_at(const void* address, const std::string& message, const std::string& help) const {
  const NamedMember* member = box_.member_at(address);
  return {{}, fmt::format("{}{} {}", name_, member != nullptr ? "." + member->name : "", message), help};
}

void* Rehearser::memory_for(const void* member, std::size_t bytes) {
  Memory& memory = memory_[member];
  if (!memory.start || memory.bytes < bytes) memory = {allocate_zeros(bytes), bytes};
  return memory.start.get();
}

}  // namespace weir
