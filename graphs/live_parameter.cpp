#include "graphs/live_parameter.hpp"

#include <fmt/core.h>

#include <cstring>

#include "graphs/parameters.hpp"
#include "graphs/rehearsal.hpp"
#include "graphs/text.hpp"

namespace weir {
namespace {

const NamedMember& live_member(const GraphNode& node, const std::string& parameter) {
  std::vector<std::string> names;
  for (const NamedMember& member : node.box.members()) {
    if (member.live && member.name == parameter) return member;
    if (member.live) names.push_back(member.name);
  }
  throw GraphError({},
                   node.box.find(parameter) != nullptr
                       ? fmt::format("{}.{} cannot change while the graph runs", node.name, parameter)
                       : fmt::format("{} has no parameter {}", node.name, quote(parameter)),
                   advise_name(parameter, names, "live parameters"));
}

/// That of the first static input, as when the box was configured.
double sample_rate_of(const GraphNode& node) {
  for (const GraphPort& input : node.inputs)
    if (input.flow == Flow::fixed && input.stream.sample_rate > 0) return input.stream.sample_rate;
  throw GraphError({}, fmt::format("{} has no sample rate to design for", node.name));
}

void read_into(BoxInstance& box, const GraphNode& node, const std::string& parameter, const std::string& text,
               const Catalogue& catalogue) {
  Evaluation evaluation;
  const Scope no_parameters;
  FileGuard files;
  ValueReader reader(evaluation, node.name + "." + parameter, {});
  const Value value{&evaluation.yaml.verbatim(text), &no_parameters};
  const TokenType any_token = (node.inputs.empty() ? node.outputs : node.inputs).at(0).stream.token;
  set_parameter(box, *box.find(parameter), reader, value, any_token,
                {catalogue, files, [&] { return sample_rate_of(node); }, up_factor(box)});
}

}  // namespace

void update(BoxInstance& box) {
  if (box.type().code->update != nullptr) box.type().code->update(&box.box());
}

ParameterChange::ParameterChange(const GraphNode& node, const std::string& parameter, const std::string& text,
                                 const Catalogue& catalogue) {
  const NamedMember& old = live_member(node, parameter);
  member_ = &old - node.box.members().data();
  holder_ = node.box.clone();
  read_into(holder_, node, parameter, text, catalogue);
  if (old.role == Member::Role::table && member().array().count != old.array().count)
    throw GraphError({}, fmt::format("{}.{} must keep its {} entries while the graph runs, and this has {}", node.name,
                                     parameter, old.array().count, member().array().count));
}

void check_changes(const GraphNode& node, const ChangedValues& values, const Catalogue& catalogue) {
  if (!node.rehearsal) return;
  Rehearser rehearser(node.rehearsal, node.name);
  BoxInstance& box = rehearser.rewind();
  for (const auto& [parameter, text] : values) {
    read_into(box, node, parameter, text, catalogue);
    rehearser.give(parameter);
  }
  rehearser.run();
}

void ParameterChange::apply_to(BoxInstance& box) const {
  const NamedMember& from = holder_.members()[member_];
  const NamedMember& to = box.members()[member_];
  if (from.role == Member::Role::table) to.array() = from.array();
  else std::memcpy(to.address, from.address, from.item_bytes);
  update(box);
}

}  // namespace weir
