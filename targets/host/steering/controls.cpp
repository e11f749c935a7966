#include "targets/host/steering/controls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "graphs/constants.hpp"
#include "graphs/text.hpp"

namespace weir::host {
namespace {

constexpr std::size_t most_remarks = 20;

Element plain_element(const NamedMember& member) {
  if (member.role == Member::Role::flag) return Element::u8;
  const bool is_scalar = member.type.shape.rank == 0 && member.type.list_bound == 0 && member.type.record == nullptr;
  return member.role == Member::Role::number && is_scalar ? member.type.element : Element::any;
}

std::uint64_t bits_of(const NamedMember& member) {
  std::uint64_t bits = 0;
  if (plain_element(member) != Element::any) std::memcpy(&bits, member.address, member.item_bytes);
  return bits;
}

template <class T> std::vector<double> widen(const void* bytes, std::size_t size) {
  std::vector<T> numbers(size / sizeof(T));
  std::copy_n(static_cast<const byte*>(bytes), numbers.size() * sizeof(T), reinterpret_cast<byte*>(numbers.data()));
  return {numbers.begin(), numbers.end()};
}

std::vector<double> numbers_in(Element element, const void* bytes, std::size_t size) {
  switch (element) {
    case Element::f32:
    case Element::complex: return widen<float>(bytes, size);
    case Element::f64: return widen<double>(bytes, size);
    case Element::i32: return widen<int>(bytes, size);
    case Element::i64: return widen<int64>(bytes, size);
    case Element::i16:
    case Element::complex16: return widen<int16>(bytes, size);
    case Element::u8: return widen<byte>(bytes, size);
    default: return {};
  }
}

}  // namespace

class Controls::Steersman final : public run::Steering {
 public:
  struct Steered {
    Helm* helm = nullptr;
    ArrivalLog* log = nullptr;
  };
  std::vector<Steered> nodes;

  explicit Steersman(BoundPart& bound) : nodes(bound.plan().nodes.size()), bound_(bound) {}

  int64 allow(int node) override {
    const Steered& steered = nodes[node];
    const int64 next_change = steered.helm != nullptr ? steered.helm->allow(bound_.box(node)) : endless;
    return steered.log != nullptr ? min(next_change, steered.log->allow()) : next_change;
  }

  static void call_through_log(void* object) {
    const Box& box = *static_cast<Box*>(object);
    auto& self = *static_cast<Steersman*>(static_cast<BoundPart*>(box.context().owner)->part().steering);
    self.nodes[box.weir_call.node].log->call();
  }

 private:
  BoundPart& bound_;
};

Controls::Controls(const Graph& graph, const Script& script) : graph_(graph), script_(script) {
  for (const auto& [name, at] : live_members(graph)) {
    if (!script.allowed.contains(name)) continue;
    Helm& helm = helms_.try_emplace(at.node, made_).first->second;
    dials_[name] = std::make_unique<Dial>(*this, helm, name, at.node, at.member);
    Dial& dial = *helm.dials.emplace_back(dials_[name].get());
    dial.element = plain_element(member_of(dial));
  }
  rewind();
}

Controls::~Controls() = default;

void Controls::attach(BoundPart& part) {
  Steersman& steersman = *steersmen_.emplace_back(std::make_unique<Steersman>(part));
  part.part().steering = &steersman;
  for (const int node : part.plan().network.all()) {
    const plan::Actor& actor = part.plan().network.actors[node];
    if (!actor.steered || actor.kind != plan::Actor::Kind::box) continue;
    steersman.nodes[node].helm = helm_of(actor);
    const GraphNode& origin = graph_.nodes[actor.origin];
    if (!script_.logs_arrivals(origin)) continue;
    const Decisions::Arrivals* played = script_.played ? &script_.played->arrivals.at(origin.name) : nullptr;
    const bool in_bulk = is_standard(origin, script_.standard, "f_umerge");
    ArrivalLog& log = arrivals_.try_emplace(origin.name, part, node, played, script_.records, in_bulk).first->second;
    steersman.nodes[node].log = &log;
    part.spec(node).code = log.intercept(Steersman::call_through_log);
  }
}

void Controls::attach(Farm& farm) {
  const plan::Network& network = farm.latest().plan().network;
  for (const int node : network.all())
    if (Helm* helm = helm_of(network.actors[node])) farm.steer(node, *helm);
}

Helm* Controls::helm_of(const plan::Actor& actor) {
  const auto found = helms_.find(actor.origin);
  return found == helms_.end() ? nullptr : &found->second;
}

void Controls::rewind() {
  const std::scoped_lock lock(setting_);
  steersmen_.clear();
  arrivals_.clear();
  made_.take();
  for (auto& [node, helm] : helms_) helm.clear();
  for (const auto& [name, dial] : dials_) {
    dial->bits = dial->last_bits = bits_of(member_of(*dial));
    dial->table.reset();
  }
  posted_.clear();
  changes_made_ = script_.remote_changes;
  remarks_.clear();
  latest_.clear();
  std::map<int64, std::vector<PostedChange>> by_position;
  for (const Decisions::Change& change : script_.changes)
    if (Dial* dial = find(change.parameter)) by_position[change.position].push_back(read(*dial, change));
  for (auto& [position, changes] : by_position) check_and_post(std::move(changes));
  if (!script_.played) return;
  for (const Decisions::Change& change : script_.played->changes)
    if (Dial* dial = find(change.parameter)) {
      post(read(*dial, change));
      posted_.back().replayed = true;
    }
}

/// Null for a parameter of a box that was taken out, since it could never fire.
Dial* Controls::find(const std::string& name) {
  if (!script_.allowed.contains(name))
    throw GraphError({}, fmt::format("{} was planned to stay as it is", name),
                     "name it in Options::live, and keep its box on the host");
  const auto found = dials_.find(name);
  return found == dials_.end() ? nullptr : found->second.get();
}

PostedChange Controls::read(Dial& dial, const Decisions::Change& change) const {
  auto value =
      std::make_unique<ParameterChange>(graph_.nodes[dial.node], member_of(dial).name, change.value, script_.standard);
  const std::uint64_t bits = bits_of(value->member());
  if (dial.element != Element::any) value.reset();
  return {&dial, change.position, change.value, bits, std::move(value)};
}

void Controls::post(PostedChange change) {
  PostedChange& kept = posted_.emplace_back(std::move(change));
  kept.place = std::prev(posted_.end());
  kept.dial->helm.post(kept);
}

void Controls::set(const std::string& pattern, const std::string& value, int64 position) {
  // All are read before any is posted, so that a refusal changes nothing.
  std::vector<PostedChange> changes;
  for (const std::string& name : expand_parameter(pattern, script_.members, graph_))
    if (Dial* dial = find(name)) changes.push_back(read(*dial, {name, value, position}));
  const std::scoped_lock lock(setting_);
  collect();
  check_and_post(std::move(changes));
}

/// The last values that a box's parameters were given, by `set` or by their knobs.
const ChangedValues& Controls::latest(int node) {
  for (Dial* dial : helms_.at(node).dials) {
    if (!dial->last_was_turned.exchange(false)) continue;
    const std::uint64_t bits = dial->last_bits;
    latest_[node][member_of(*dial).name] = Literal(numbers_in(dial->element, &bits, sizeof bits)[0]).text();
  }
  return latest_[node];
}

/// Each box is asked about them together, with the changes that came before.
void Controls::check_and_post(std::vector<PostedChange> changes) {
  std::map<int, ChangedValues> proposed;
  for (const PostedChange& change : changes) {
    const Dial& dial = *change.dial;
    proposed.try_emplace(dial.node, latest(dial.node)).first->second[member_of(dial).name] = change.text;
  }
  for (const auto& [node, values] : proposed) check_changes(graph_.nodes[node], values, script_.standard);
  for (auto& [node, values] : proposed) latest_[node] = std::move(values);
  for (PostedChange& change : changes) post(std::move(change));
}

Dial& Controls::number_dial(const std::string& name) {
  const std::vector<std::string> names = expand_parameter(name, script_.members, graph_);
  Dial* dial = names.size() == 1 ? find(names[0]) : nullptr;
  if (dial == nullptr || dial->element == Element::any)
    throw GraphError({}, fmt::format("{} is not one number of a box that runs, so it has no knob", name), "use set");
  return *dial;
}

/// Frees the changes that have been made, and the tables that they displaced.
void Controls::collect() {
  for (PostedChange* next = made_.take(); next != nullptr;) {
    PostedChange& change = *std::exchange(next, next->next);
    const std::string& name = change.dial->name;
    if (change.position != at_once && change.made_at > change.position)
      remark(
          fmt::format("{} was to change at {}, but its box was already at {}", name, change.position, change.made_at));
    if (script_.records) changes_made_.push_back({name, std::move(change.text), change.made_at});
    change.dial->table = std::move(change.table);
    posted_.erase(change.place);
  }
}

void Controls::remark(std::string text) {
  if (remarks_.size() < most_remarks) remarks_.push_back(std::move(text));
  else if (remarks_.size() == most_remarks) remarks_.emplace_back("more changes were late, or never made");
}

std::vector<LiveParameter> Controls::parameters() {
  const std::scoped_lock lock(setting_);
  collect();
  std::vector<LiveParameter> list;
  for (const auto& [node, helm] : helms_)
    for (const Dial* dial : helm.dials) {
      const NamedMember& member = dial->table ? dial->table->member() : member_of(*dial);
      const bool is_table = member.role == Member::Role::table;
      const std::uint64_t bits = dial->bits;
      const bool is_plain = dial->element != Element::any;
      const Element element = is_plain ? dial->element : member.type.element;
      const void* bytes = is_table ? member.array().items : is_plain ? &bits : member.address;
      const std::size_t size = static_cast<std::size_t>(member.item_bytes) * (is_table ? member.array().count : 1);
      const GraphNode& box = graph_.nodes[node];
      list.push_back({dial->name, element, is_table, numbers_in(element, bytes, size),
                      (box.inputs.empty() ? box.outputs : box.inputs).at(0).stream.sample_rate});
    }
  return list;
}

std::vector<std::string> Controls::missed(const Summary& summary) {
  const std::scoped_lock lock(setting_);
  collect();
  if (summary.stopped) return remarks_;
  const std::vector<std::string> late = remarks_;
  const auto never = [this](const std::string& name, int64 position) {
    remark(fmt::format("{} was to change at {}, but its box ended before that", name, position));
  };
  for (const PostedChange& change : posted_)
    if (!change.replayed && change.position != at_once) never(change.dial->name, change.position);
  for (const Decisions::Change& change : script_.remote_changes) {
    const auto box = std::ranges::find(summary.boxes, split(change.parameter, ".")[0], &BoxSummary::name);
    if (box != summary.boxes.end() && box->firings < change.position) never(change.parameter, change.position);
  }
  return std::exchange(remarks_, late);
}

Decisions Controls::recording() {
  const std::scoped_lock lock(setting_);
  collect();
  Decisions recording{changes_made_};
  for (const auto& [name, log] : arrivals_) recording.arrivals[name] = log.recorded();
  return recording;
}

}  // namespace weir::host
