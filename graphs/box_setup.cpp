#include "graphs/box_setup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "graphs/limits.hpp"
#include "graphs/member_checks.hpp"
#include "graphs/number.hpp"
#include "graphs/parameters.hpp"
#include "graphs/port_checks.hpp"
#include "graphs/refusing_setup.hpp"
#include "graphs/rehearsal.hpp"
#include "graphs/text.hpp"
#include "graphs/token_names.hpp"

namespace weir {
namespace {

using Role = Member::Role;

class BoxSetup final : public RefusingSetup {
 public:
  BoxSetup(Draft& draft, const DraftNode& node, const BoxType& type, Feeds feeds)
      : draft_(draft),
        node_(node),
        box_(type, node.model->entry.library),
        feeds_(std::move(feeds)),
        patterns_(node, box_, feeds_) {}

  GraphNode run() {
    check_feeds_agree(draft_, node_, box_, feeds_);
    lay_out_ports();
    take_sample_rate();
    set_parameters();
    auto unconfigured = rehearsal();
    configure();
    refuse_unused_rate();
    GraphNode result{
        .name = node_.name, .kind = node_.model->entry.kind, .conduct = conduct, .declared_at = node_.declared_at};
    for (PortGroup& group : groups_) finish(group, group.is_input() ? result.inputs : result.outputs);
    result.box = std::move(box_);
    if (!result.faces_the_world()) result.rehearsal = std::move(unconfigured);
    return result;
  }

  Stream& operator[](const Port& port) override {
    for (PortGroup& group : groups_)
      if (const auto index = group.index_of(&port)) return group.streams[*index];
    throw GraphError(node_.declared_at,
                     fmt::format("{} configures a port that is not in its WEIR_MEMBERS", node_.name));
  }

  double sample_rate() override {
    asked_for_rate_ = true;
    if (known_rate() > 0) return known_rate();
    const std::string feed = pace_ != nullptr ? ", and none reaches " + node_.full_name({pace_->slot, 0}) : "";
    throw GraphError(node_.declared_at, fmt::format("{} needs a sample rate{}", node_.name, feed),
                     box_.find("rate") != nullptr
                         ? "give rate: to its source"
                         : fmt::format("give rate: to its source, or to {} itself", node_.name));
  }

  void resize(PortFamily& family, int ports) override {
    const auto group =
        std::ranges::find(groups_, static_cast<void*>(&family), [](auto& each) { return each.member->address; });
    if (group == groups_.end() || ports < 0 || ports > limits::family)
      refuse(&family, "must be in WEIR_MEMBERS and have from 0 to %d ports, not %d", limits::family, ports);
    if (ports != family.ports.size()) size(*group, ports);
  }

  void reads(Text path) override { draft_.files.reads(path, node_.name, node_.declared_at); }
  void writes(Text path) override {
    writes_file_ |= std::string_view(path) != "-";
    draft_.files.writes(path, node_.name, node_.declared_at);
  }

 private:
  /// A port or a family of them.
  struct PortGroup {
    const NamedMember* member;
    int slot;
    std::vector<Stream> streams;

    bool is_input() const { return member->role == Role::input; }
    std::optional<int> index_of(const void* port) const {
      const Span<Port> ports = member->ports();
      if (std::less<const void*>()(port, ports.begin()) || !std::less<const void*>()(port, ports.end())) return {};
      return static_cast<int>(static_cast<const Port*>(port) - ports.begin());
    }
  };

  bool is_given(const void* address) override {
    const NamedMember* member = box_.member_at(address);
    return member != nullptr && node_.setting(member->name) != nullptr;
  }

  void* allocate(Array& array, int64 count, std::size_t item_bytes) override {
    constexpr int64 most_bytes = int64{1} << 32;
    if (count < 0 || count > INT32_MAX || count * static_cast<int64>(item_bytes) > most_bytes)
      throw error_at(&array, fmt::format("would hold {} items, beyond the limit of 4 GiB of memory", count), "");
    return box_.allocate(array, static_cast<int>(count), item_bytes);
  }

  /// Points at where the graph sets the member or connects the port.
  GraphError error_at(const void* address, const std::string& message, const std::string& help) const override {
    for (const PortGroup& group : groups_) {
      const auto index = group.index_of(address);
      if (!index) continue;
      const Slot slot{group.slot, *index};
      const auto link = node_.links.find(slot);
      const bool fed = group.is_input() && link != node_.links.end();
      return {
          fed ? link->second.at : node_.declared_at, node_.full_name(slot) + " " + message,
          fed ? fmt::format("{} gives it {}", draft_.name(link->second.peers[0]), describe(group.streams[*index].token))
              : help};
    }
    const NamedMember* member = box_.member_at(address);
    if (member == nullptr) return {node_.declared_at, node_.name + " " + message, help};
    const Setting* setting = node_.setting(member->name);
    return {setting != nullptr ? place(*setting) : node_.declared_at,
            fmt::format("{}.{} {}", node_.name, member->name, message), help};
  }

  const Location& place(const Setting& setting) const {
    const Yaml& value = *setting.value.yaml;
    return value.at.file && !value.is(Yaml::Kind::null) ? value.at : setting.key->at;
  }
  ValueReader reader(const Setting& setting) const {
    return {draft_.evaluation, node_.name + "." + setting.key->text, place(setting)};
  }

  void lay_out_ports() {
    const auto& members = node_.model->members();
    for (int slot = 0; slot < std::ssize(members); ++slot) {
      if (!members[slot].is_port()) continue;
      const int connected = node_.connected(slot);
      refuse_gaps(slot, connected);
      size(groups_.emplace_back(PortGroup{&member_at(node_, box_, {slot, 0}), slot}), std::max(connected, 1));
    }
    for (PortGroup& group : groups_)
      if (group.is_input() &&
          (pace_ == nullptr || (pace_->member->flow != Flow::fixed && group.member->flow == Flow::fixed)))
        pace_ = &group;
  }

  void refuse_gaps(int member, int ports) const {
    for (Slot slot{member, 0}; slot.index < ports; ++slot.index)
      if (!node_.links.contains(slot)) throw open_port(node_.full_name(slot), node_.is_input(slot), node_.declared_at);
  }

  void size(PortGroup& group, int ports) {
    const NamedMember& member = *group.member;
    if (member.family) box_.resize(*static_cast<PortFamily*>(member.address), ports);
    const int kept = static_cast<int>(group.streams.size());
    group.streams.resize(ports, {patterns_.token_for(box_, member), 0, patterns_.frame_rate});
    if (!group.is_input()) return;
    for (int index = 0; index < ports; ++index) {
      if (const auto feed = feeds_.find({group.slot, index}); index >= kept && feed != feeds_.end())
        group.streams[index] = feed->second;
      member.ports()[index].call.width = static_cast<int>(group.streams[index].token.bytes() / member.item_bytes);
    }
  }

  /// In a cycle the input that sets the pace may not be known yet, but it must balance with those that are.
  double rate_of_other_inputs() const {
    for (const auto& [slot, stream] : feeds_) {
      const NamedMember& member = member_at(node_, box_, slot);
      const double ratio = 1.0 * pace_->member->ports()[0].rate / member.ports()[slot.index].rate;
      if (stream.sample_rate > 0) return stream.sample_rate * (member.flow == Flow::fixed ? ratio : 1);
    }
    return 0;
  }

  void take_sample_rate() {
    assumed_rate_ = pace_ != nullptr && !feeds_.contains({pace_->slot, 0});
    if (assumed_rate_) pace_->streams[0].sample_rate = rate_of_other_inputs();
    const Setting* setting = box_.find("rate") == nullptr ? node_.setting("rate") : nullptr;
    if (setting == nullptr) return;
    ValueReader rate = reader(*setting);
    own_rate_ = rate.real(setting->value);
    if (!(own_rate_ > 0) || std::isinf(own_rate_)) rate.reject(setting->value, "must be a number of hertz above 0");
    if (pace_ == nullptr) return;
    double& arriving = pace_->streams[0].sample_rate;
    if (arriving > 0 && !same_rate(arriving, own_rate_))
      rate.reject(setting->value, fmt::format("is {}, but the box's input runs at {} Hz", own_rate_, arriving),
                  "rate: serves a stream that has none; resample changes one");
    arriving = own_rate_;
  }

  void refuse_unused_rate() const {
    if (own_rate_ > 0 && !asked_for_rate_ && !writes_file_)
      throw unknown_parameter(node_.name, node_.model->entry.kind->name, *node_.setting("rate"),
                              box_.parameter_names());
  }

  /// The token that a `Table<any>` holds. A source has no input to tell it.
  TokenType any_token() const {
    if (patterns_.any_token) return *patterns_.any_token;
    const Setting* type = node_.setting("type");
    return {type != nullptr ? reader(*type).element(type->value) : Element::f32};
  }

  /// Tables come last, since a design may ask for `up`.
  void set_parameters() {
    for (const Setting& setting : node_.settings)
      if (setting.key->text != "rate" && setting.key->text != "type" && box_.find(setting.key->text) == nullptr)
        throw unknown_parameter(node_.name, name_in_signature(box_.type().signature), setting, box_.parameter_names());
    for (const bool tables : {false, true}) {
      const TableSources sources{draft_.catalogue, draft_.files, [this] { return sample_rate(); }, up_factor(box_)};
      for (const NamedMember& member : box_.members()) {
        if (!member.is_parameter() || (member.role == Role::table) != tables) continue;
        const Setting* setting = node_.setting(member.name);
        if (setting != nullptr) {
          ValueReader own = reader(*setting);
          const bool untyped = member.role == Role::table && member.type.element == Element::any;
          const Shape row =
              set_parameter(box_, member, own, setting->value, untyped ? any_token() : TokenType(), sources);
          if (tables && pace_ == nullptr) shape_outputs(row);
        } else if (member.required) {
          throw missing_parameter(node_.name, node_.model->entry.kind->name, member.name, node_.declared_at);
        }
      }
    }
  }

  /// A source has no input to take a shape from, so its `any_shape` outputs take that of its table's rows.
  void shape_outputs(const Shape& row) {
    for (PortGroup& group : groups_)
      for (int index = 0; index < std::ssize(group.streams); ++index)
        if (group.member->ports()[index].shape == Shaping::any_shape) group.streams[index].token.shape = row;
  }

  /// What a change to a live parameter is checked against.
  std::shared_ptr<const Rehearsal> rehearsal() const {
    if (box_.type().configure == nullptr || std::ranges::none_of(box_.members(), &Member::live)) return {};
    Rehearsal result{.box = box_.clone(), .sample_rate = known_rate()};
    for (const PortGroup& group : groups_) result.streams.push_back(group.streams);
    for (const Setting& setting : node_.settings) result.given.push_back(setting.key->text);
    return std::make_shared<const Rehearsal>(std::move(result));
  }

  double known_rate() const { return pace_ != nullptr ? pace_->streams[0].sample_rate : own_rate_; }

  void configure() {
    const std::vector<byte> unlisted = unlisted_bytes(box_);
    try {
      if (box_.type().configure != nullptr) box_.type().configure(&box_.box(), *this);
    } catch (const GraphError&) {
      throw;
    } catch (const std::bad_alloc&) {
      throw GraphError(node_.declared_at, fmt::format("{} needs more memory than there is", node_.name));
    } catch (const std::exception& error) {
      throw GraphError(node_.declared_at, fmt::format("{}: {}", node_.name, error.what()));
    } catch (...) {
      throw GraphError(node_.declared_at, fmt::format("the Configure of {} threw an exception", node_.name));
    }
    if (unlisted_bytes(box_) != unlisted) throw configured_unlisted(node_);
    if (pace_ == nullptr || pace_->streams.empty()) pace_ = nullptr;
    else if (assumed_rate_ && own_rate_ == 0) pace_->streams[0].sample_rate = rate_of_other_inputs();
  }

  double inherited_rate(const GraphPort& output) const {
    if (pace_ == nullptr) return own_rate_;
    const double rate = pace_->streams[0].sample_rate;
    if (output.flow != Flow::fixed || pace_->member->flow != Flow::fixed) return rate;
    return rate * std::max(output.options.rate, 1) / std::max(pace_->member->ports()[0].rate, 1);
  }

  void finish(PortGroup& group, std::vector<GraphPort>& ports) const {
    const NamedMember& member = *group.member;
    const int count = member.ports().size();
    if (const int connected = node_.connected(group.slot); connected > count) {
      const Slot last{group.slot, connected - 1};
      throw GraphError(node_.links.at(last).at, fmt::format("there is no port {}", node_.full_name(last)),
                       fmt::format("its parameters give {} {} in that family", node_.name, count));
    }
    refuse_gaps(group.slot, count);
    for (Slot slot{group.slot, 0}; slot.index < count; ++slot.index) {
      Port& port = member.ports()[slot.index];
      const std::string name = node_.full_name(slot);
      const bool filled = conduct.fills_outputs && !group.is_input();
      GraphPort& made = ports.emplace_back(GraphPort{.name = node_.port_name(slot),
                                                     .options = port,
                                                     .flow = filled ? Flow::fixed : member.flow,
                                                     .stream = group.streams[slot.index],
                                                     .connected_at = node_.links.at(slot).at});
      if (!group.is_input() && made.stream.sample_rate == 0) made.stream.sample_rate = inherited_rate(made);
      check_stream(made.stream, name, node_.declared_at);
      check_options(port, made.stream.token, group.is_input(), name, node_.declared_at);
      const TokenType& token = made.stream.token;
      if (member.type.element != Element::any &&
          (!same_element(token, member.type) || token.bytes() % member.item_bytes != 0))
        throw GraphError(node_.declared_at,
                         fmt::format("{} is declared as {}, so Configure cannot make it {}", name,
                                     describe(member.type), describe(token)),
                         "declare the port as Output<any>");
      if (!group.is_input()) keep_promises(node_, slot, made.stream);
      port.call.width = made.width = static_cast<int>(token.bytes() / member.item_bytes);
    }
  }

  Draft& draft_;
  const DraftNode& node_;
  BoxInstance box_;
  Feeds feeds_;
  Patterns patterns_;
  std::vector<PortGroup> groups_;
  PortGroup* pace_ = nullptr;  ///< Its first port gives the box its sample rate.
  double own_rate_ = 0;        ///< From `rate:`, on a box that has no such parameter.
  bool assumed_rate_ = false;
  bool asked_for_rate_ = false;
  bool writes_file_ = false;
};

}  // namespace

GraphNode configure_box(Draft& draft, const DraftNode& node, Feeds feeds) {
  for (auto& [slot, stream] : feeds) keep_promises(node, slot, stream);
  const BoxInstance& chosen = choose_class(draft, node, feeds);
  try {
    return BoxSetup(draft, node, chosen.type(), feeds).run();
  } catch (const GraphError& error) {
    const BoxInstance* twin = node.setting("type") != nullptr ? nullptr : complex_twin(node.model->samples, chosen);
    if (twin == nullptr || std::string_view(error.what()).find(must_be_real) == std::string_view::npos) throw;
    return BoxSetup(draft, node, twin->type(), std::move(feeds)).run();
  }
}

}  // namespace weir
