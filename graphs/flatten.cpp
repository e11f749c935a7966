#include "graphs/flatten.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "graphs/limits.hpp"
#include "graphs/reduction.hpp"
#include "graphs/text.hpp"

namespace weir {
namespace {

class Flattener {
 public:
  explicit Flattener(Draft& draft) : draft_(draft) {}

  Unit add_graph(const Scope& scope, const std::string& name, const Location& at) {
    enclosing_.push_back(scope.file);
    Wiring wiring(draft_, scope);
    for (const Yaml::Entry& entry : scope.file->boxes.entries)
      add_entry(wiring, entry, scope, name.empty() ? "" : name + "/");
    enclosing_.pop_back();
    return wiring.wire(name, at);
  }

  void expand_reductions() {
    for (; !reductions_.empty(); reductions_.pop_front()) {
      const auto& [node, enclosing] = reductions_.front();
      const Location& at = draft_.nodes[node].declared_at;
      enclosing_ = enclosing;
      enclosing_.push_back(enclosing.back());  // An operator counts as one level deeper.
      check_nesting(*enclosing.back(), draft_.nodes[node].name, at);
      expand_reduction(draft_, node, [&](Value box, const std::string& name) { return add_unit(box, name, at); });
      // An operator that was made only to be checked has gone again.
      while (reductions_.back().first >= std::ssize(draft_.nodes)) reductions_.pop_back();
    }
  }

 private:
  void add_entry(Wiring& wiring, const Yaml::Entry& entry, const Scope& scope, const std::string& prefix) {
    const std::string& name = entry.key->text;
    const Location& at = entry.key->at;
    check_name(name, at, "a box");
    const std::string full_name = prefix + name;
    const Value box = ValueReader(draft_.evaluation, full_name, at).structure({entry.value, &scope});
    box.yaml->as_map("the box " + full_name, "{box: scale, by: 2}");
    const Yaml* copies = box.yaml->find("copies");
    const Yaml* each = box.yaml->find("each");
    if (copies == nullptr && each == nullptr) return wiring.add(name, add_unit(box, full_name, at));
    if (copies != nullptr && each != nullptr)
      throw GraphError(at, fmt::format("{} has both copies and each", full_name), "each sets $index too");

    const Value size{copies != nullptr ? copies : each, box.scope};
    ValueReader reader(draft_.evaluation, full_name + (copies != nullptr ? ".copies" : ".each"), size.yaml->at);
    const std::vector<Value> items = each != nullptr ? reader.items(size) : std::vector<Value>();
    const int64 members = each != nullptr ? std::ssize(items) : reader.whole(size, 1, limits::family);
    if (members < 1 || members > limits::family)
      reader.reject(size, fmt::format("must have from 1 to {} items, not {}", limits::family, members));
    wiring.add_family(name, static_cast<int>(members));
    draft_.families[full_name] = static_cast<int>(members);
    for (int index = 0; index < members; ++index) {
      const std::string number = std::to_string(index);
      Scope& own = draft_.scopes.emplace_back(Scope{box.scope->file, box.scope});
      own.bindings["index"].value = {&draft_.evaluation.yaml.verbatim(number, size.yaml->at), &own};
      if (each != nullptr) own.bindings["item"].value = items[index];
      wiring.add(name + number, add_unit({box.yaml, &own}, full_name + number, at));
    }
  }

  Unit add_unit(Value box, const std::string& name, const Location& at) {
    if (++units_ > limits::boxes)
      throw GraphError(at, fmt::format("{} brings the graph past the limit of {} boxes", name, limits::boxes),
                       "the copies of families inside families multiply");
    const UsedBox used = find_kind(box, name, at);
    std::vector<Setting> settings;
    for (const auto& [key, value] : box.yaml->entries)
      if (key->text != "box" && key->text != "copies" && key->text != "each")
        settings.push_back({key, {value, box.scope}});
    if (used.graph == nullptr) {
      const int node = draft_.add_box(name, at, used.entry, std::move(settings));
      if (!is_reduction(draft_, used.entry)) return unit_of(draft_, node);
      reductions_.emplace_back(node, enclosing_);
      return size_reduction(draft_, node, unit_of(draft_, node));
    }
    check_nesting(*used.graph, name, at);
    return add_graph(bind_parameters(draft_, *used.graph, settings, name, at), name, at);
  }

  /// A kind that is passed as a parameter is looked for first among the boxes of the file that names it.
  UsedBox find_kind(Value box, const std::string& name, const Location& at) const {
    const Yaml* written = box.yaml->find("box");
    if (written == nullptr)
      throw GraphError(at, fmt::format("{} does not say which box it is", name),
                       "start it with box:, as in {box: scale, by: 2}; `weir boxes` lists them");
    ValueReader reader(draft_.evaluation, name + ".box", written->at);
    const Value value = reader.follow({written, box.scope});
    const std::string kind = reader.text(value);
    const auto files = {value.scope->file, box.scope->file};
    for (const GraphFile* file : files)
      if (const auto found = file->used.find(kind); found != file->used.end()) return found->second;
    const auto& standard = draft_.catalogue.boxes;
    if (const auto found = standard.find(kind); found != standard.end()) return {nullptr, found->second};

    std::vector<std::string> kinds;
    for (const GraphFile* file : files)
      for (const auto& [known, used] : file->used) kinds.push_back(known);
    for (const auto& [known, entry] : standard) kinds.push_back(known);
    const std::string near = nearest_name(kind, kinds);
    throw GraphError(reader.place(value), fmt::format("{} is of an unknown kind of box, {}", name, quote(kind)),
                     near.empty() ? "`weir boxes` lists the standard ones; name the file of your own in use:"
                                  : fmt::format("did you mean {}?", near));
  }

  /// A graph may use itself if its parameters end that in time, so only the depth tells.
  void check_nesting(const GraphFile& file, const std::string& name, const Location& at) const {
    if (enclosing_.size() <= limits::graph_depth) return;
    if (std::ranges::count(enclosing_, &file) > 0)
      throw GraphError(at, fmt::format("{} contains itself, through {}", file.at.file->path, split(name, "/").back()));
    throw GraphError(at, fmt::format("{} nests graphs more than {} deep", name, limits::graph_depth));
  }

  Draft& draft_;
  std::vector<const GraphFile*> enclosing_;
  std::deque<std::pair<int, std::vector<const GraphFile*>>> reductions_;  ///< Each node, with what encloses it.
  std::size_t units_ = 0;
};

}  // namespace

void flatten(Draft& draft, const Scope& scope, const std::function<void(const Unit&)>& bind_ports) {
  Flattener flattener(draft);
  bind_ports(flattener.add_graph(scope, "", scope.file->at));
  flattener.expand_reductions();
}

const Scope& bind_parameters(Draft& draft, const GraphFile& file, const std::vector<Setting>& given,
                             const std::string& box, const Location& box_at) {
  draft.parameters += file.params.entries.size();
  if (draft.parameters > limits::parameters)
    throw GraphError(file.params.at, fmt::format("the copies of {} have more than the limit of {} parameters in all",
                                                 file.name, limits::parameters));
  Scope& scope = draft.scopes.emplace_back(Scope{&file});
  for (const auto& [key, value] : file.params.entries) scope.bindings[key->text].value = {value, &scope};
  for (const Setting& setting : given) {
    const auto binding = scope.bindings.find(setting.key->text);
    if (binding == scope.bindings.end()) throw unknown_parameter(box, file.name, setting, scope.names());
    binding->second.value = {setting.value.yaml, setting.value.scope != nullptr ? setting.value.scope : &scope};
  }
  for (const auto& [key, value] : file.params.entries) {
    if (!scope.find(key->text)->value.yaml->is(Yaml::Kind::null)) continue;
    if (!box.empty()) throw missing_parameter(box, file.name, key->text, box_at);
    throw GraphError(key->at, fmt::format("the parameter {} has no default and was not given", key->text),
                     fmt::format("add {}=VALUE to the command line", key->text));
  }
  return scope;
}

}  // namespace weir
