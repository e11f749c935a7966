#include "graphs/reduction.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "graphs/limits.hpp"

namespace weir {
namespace {

constexpr int input_member = 0;

/// An output that is yet to be connected, with what was promised of the input that it fed.
struct Operand {
  End feed;
  Location at;
  std::vector<const PortPromise*> promises;
};

std::vector<Operand> detach_inputs(Draft& draft, int node) {
  DraftNode& box = draft.nodes[node];
  std::vector<Operand> operands;
  std::set<std::pair<int, Slot>> feeds;
  for (int index = 0, count = box.connected(input_member); index < count; ++index) {
    const Slot slot{input_member, index};
    const auto link = box.links.extract(slot);
    if (link.empty()) throw open_port(box.full_name(slot), true, box.declared_at);
    const End feed = link.mapped().peers[0];
    operands.push_back({feed, link.mapped().at, box.promises_of(slot)});
    feeds.emplace(feed.node, feed.slot);
  }
  std::erase_if(box.promises, [](const auto& promise) { return promise.first.member == input_member; });
  for (const auto& [feeder, slot] : feeds)
    std::erase_if(draft.nodes[feeder].links.at(slot).peers, [&](End reader) { return reader.node == node; });
  return operands;
}

void attach(Draft& draft, const Operand& operand, const Socket& socket) {
  for (const End reader : socket.ends) {
    draft.connect(operand.feed, reader, operand.at);
    for (const PortPromise* promise : operand.promises) draft.nodes[reader.node].promises.emplace(reader.slot, promise);
  }
}

/// A family whose size is open counts as two ports.
std::vector<Socket> sockets_of(const std::vector<UnitPort>& ports) {
  std::vector<Socket> sockets;
  for (const UnitPort& port : ports) {
    if (!port.sockets[0].is_open()) sockets.insert(sockets.end(), port.sockets.begin(), port.sockets.end());
    else sockets.insert(sockets.end(), {member_of(port.sockets[0], 0), member_of(port.sockets[0], 1)});
  }
  return sockets;
}

}  // namespace

bool is_reduction(const Draft& draft, const CatalogueEntry& entry) {
  const auto standard = draft.catalogue.boxes.find("reduce");
  return standard != draft.catalogue.boxes.end() && standard->second.kind == entry.kind;
}

Unit size_reduction(Draft& draft, int node, Unit unit) {
  const Setting* count = draft.nodes[node].setting("count");
  if (count == nullptr) return unit;
  std::vector<Socket>& sockets = unit.inputs[0].sockets;
  sockets.resize(
      ValueReader(draft.evaluation, unit.name + ".count", count->key->at).whole(count->value, 1, limits::family));
  for (int index = 0; Socket& socket : sockets) socket = {{{node, {input_member, index++}}}};
  return unit;
}

void expand_reduction(Draft& draft, int node, const UnitMaker& make_unit) {
  DraftNode& box = draft.nodes[node];
  const auto op = std::ranges::find(box.settings, "op", [](const Setting& each) { return each.key->text; });
  if (op == box.settings.end()) throw missing_parameter(box.name, "reduce", "op", box.declared_at);
  const ValueReader reader(draft.evaluation, box.name + ".op", op->key->at);
  const Value given = reader.structure(op->value);
  const Yaml key{.kind = Yaml::Kind::scalar, .text = "box"};
  const Yaml bare{.kind = Yaml::Kind::map, .entries = {{&key, op->value.yaml}}, .at = op->key->at};
  const Value operation = given.yaml->is(Yaml::Kind::map) ? given : Value{&bare, op->value.scope};
  op->value.yaml = &draft.evaluation.yaml.verbatim("", op->key->at);  // The box itself could not take a map.

  int made = 0;
  const auto make_operator = [&] {
    const Unit unit = make_unit(operation, fmt::format("{}/op{}", box.name, made++));
    const std::vector<Socket> inputs = sockets_of(unit.inputs);
    const std::vector<Socket> outputs = sockets_of(unit.outputs);
    if (inputs.size() != 2 || outputs.size() != 1)
      reader.reject(given,
                    fmt::format("must have two inputs and one output, not {} and {}", inputs.size(), outputs.size()),
                    "add, multiply, maximum and matmul are such boxes");
    return std::tuple(inputs[0], inputs[1], outputs[0].ends[0]);
  };
  const auto combine = [&](const Operand& left, const Operand& right) {
    const auto [first, second, result] = make_operator();
    attach(draft, left, first);
    attach(draft, right, second);
    return Operand{result, box.declared_at};
  };

  std::vector<Operand> round = detach_inputs(draft, node);
  if (round.size() == 1) {  // No operator is needed, but a wrong one is still an error.
    const std::size_t nodes = draft.nodes.size();
    make_operator();
    draft.nodes.resize(nodes);
    std::erase_if(draft.families, [&](const auto& family) { return family.first.starts_with(box.name + "/"); });
  }
  while (round.size() > 1) {
    std::vector<Operand> next;
    for (std::size_t i = 0; i < round.size(); i += 2)
      next.push_back(i + 1 < round.size() ? combine(round[i], round[i + 1]) : round[i]);
    round = std::move(next);
  }
  if (!round.empty()) attach(draft, round[0], {{{node, {input_member, 0}}}});
}

}  // namespace weir
