#include "targets/codegen/part_source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "graphs/live_parameter.hpp"
#include "targets/codegen/box_source.hpp"
#include "targets/codegen/firing_source.hpp"
#include "targets/codegen/loop_source.hpp"
#include "targets/toolchain/cache.hpp"

namespace weir::codegen {
namespace {

using Kind = plan::Actor::Kind;

std::string spelt(int64 number) { return std::to_string(number); }
std::string spelt(int number) { return std::to_string(number); }
std::string spelt(bool flag) { return flag ? "true" : "false"; }
std::string spelt(run::Range range) { return fmt::format("{{{}, {}}}", range.first, range.last); }
std::string spelt(Flow flow) { return flow == Flow::dynamic ? "weir::Flow::dynamic" : "weir::Flow::nondet"; }
std::string spelt(run::Feed feed) { return feed == run::Feed::earlier ? "run::Feed::earlier" : "run::Feed::later"; }
std::string spelt(run::Vertex::Role role) {
  constexpr const char* roles[] = {"box", "sink", "finite_discard", "endless_discard"};
  return fmt::format("run::Vertex::Role::{}", roles[static_cast<int>(role)]);
}
std::string spelt(std::ptrdiff_t number) { return std::to_string(number); }
std::string spelt(std::uint32_t number) { return std::to_string(number); }

/// One entry of a table, with the fields that differ from their presets.
class Row {
 public:
  explicit Row(std::string_view about) : about_(comment_text(about)) {}

  void add(const char* name, const std::string& value) { fields_.push_back(fmt::format(".{} = {}", name, value)); }
  template <class T> void add(const char* name, const T& value, const T& preset) {
    if (!(value == preset)) add(name, spelt(value));
  }
  /// Always given, or -Wextra would say that it is missing.
  void add(const char* name, run::Range value, run::Range /*preset*/) { add(name, spelt(value)); }
  std::string text() const { return fmt::format("    // {}\n    {{{}}},\n", about_, join(fields_, ", ")); }

 private:
  std::string about_;
  std::vector<std::string> fields_;
};

#define WEIR_FIELD(name) row.add(#name, spec.name, std::remove_cvref_t<decltype(spec)>().name)

std::string table(const char* type, const char* name, const std::string& rows) {
  if (rows.empty()) return fmt::format("constexpr const {}* {} = nullptr;\n", type, name);
  return fmt::format("constexpr {} {}[] = {{{}}};\n", type, name, rows.starts_with('\n') ? rows : "\n" + rows);
}

std::string index_table(const char* name, const std::vector<int>& indices) {
  std::vector<std::string> items;
  items.reserve(indices.size());
  for (const int index : indices) items.push_back(std::to_string(index));
  return table("weir::Id", name, items.empty() ? "" : wrapped(items));
}

class PartPrinter {
 public:
  PartPrinter(const Graph& graph, const plan::Plan& plan, int part, const PartStyle& style)
      : graph_(graph),
        plan_(plan),
        part_(plan.parts[part]),
        style_(style),
        source_{Includes(graph)},
        boxes_(names_, style.has_vectors),
        loops_(graph, source_.includes, names_) {}

  PartSource print() {
    for (const plan::Actor& actor : part_.network.actors)
      printed_.push_back(actor.kind == Kind::box ? print_box(graph_.nodes[actor.origin]) : print_bridge(actor));
    for (const PrintedBox& box : printed_) source_.boxes.push_back(box.object);
    std::string tables = print_nodes();
    tables += print_changes();
    tables += print_inputs();
    tables += print_queues();
    tables += print_loops();
    tables += index_table("readers", part_.readers) + table("board::ChannelEnd", "channels", channel_rows_);
    if (is_whole()) tables += print_topology();
    const std::string loop = is_whole() && !style_.has_vectors ? print_firing_loop(part_, source_.channels) : "";
    source_.has_firing_loop = !loop.empty();
    const std::string state = print_state() + print_tables() + loop;
    source_.body = fmt::format(
        "namespace generated {{\nnamespace {{\n\nnamespace board = weir::board;\nnamespace run = weir::run;\n\n"
        "// Constants\n{}\n// Buffers\n{}\n// Boxes\n{}\n[[gnu::cold]] void configure() {{\n{}}}\n\n{}"
        "// The plan\n{}\n// The scheduler's state\n{}\n}}  // namespace\n}}  // namespace generated\n\n",
        boxes_.constants, boxes_.memory, boxes_.objects, boxes_.statements, loops_.text(), tables, state);
    std::string identity = source_.body;
    for (const HeaderUse& use : source_.includes.users()) identity += toolchain::read_text(use.header);
    source_.fingerprint = std::hash<std::string>()(identity);
    source_.body += print_program();
    source_.buffers = std::move(boxes_.buffers);
    return std::move(source_);
  }

 private:
  bool is_whole() const { return part_.nodes.size() == plan_.vertices.size(); }

  PrintedBox print_box(const GraphNode& node) {
    source_.includes.add(node);
    return boxes_.print(node);
  }

  PrintedBox print_bridge(const plan::Actor& actor) {
    const plan::ChannelPlan& channel = plan_.channels[actor.bridge];
    const bool sends = actor.kind == Kind::send;
    const std::string stem = actor.is_port() ? actor.name : "to_" + channel.name;
    const std::string ring = boxes_.reserve(stem, "_ring", int64{channel.capacity} * channel.token_bytes,
                                            (actor.is_port() ? "the port " : "the link to ") + channel.name);
    const std::string name = names_.make(stem, "_channel");
    PrintedBox box{names_.make(stem, "_box"), sends ? "run::send" : "run::receive"};
    const std::string& port = (sends ? box.inputs : box.outputs).emplace_back(box.object + (sends ? ".in" : ".out"));
    boxes_.objects += fmt::format("run::Channel {}{{{}, {}, {}}};\n{} {};\n", name, ring, channel.capacity,
                                  channel.token_bytes, box.type, box.object);
    boxes_.statements +=
        fmt::format("  {}.channel = &{};\n  {}.call.width = {};\n", box.object, name, port, channel.token_bytes);
    channel_rows_ += fmt::format("    {{&{}, {}}},\n", name, sends);
    source_.channels.push_back(name);
    return box;
  }

  std::string print_nodes() const {
    std::string rows;
    for (const int node : part_.network.all()) {
      const run::NodeSpec& spec = part_.nodes[node];
      Row row(fmt::format("{}: {}", node, part_.network.actors[node].name));
      row.add("box", "&" + printed_[node].object);
      row.add("code", fmt::format("&weir::code_of<{}>", printed_[node].type));
      WEIR_FIELD(inputs), WEIR_FIELD(queues), WEIR_FIELD(last_firing), WEIR_FIELD(granularity), WEIR_FIELD(patience);
      WEIR_FIELD(loop), WEIR_FIELD(repeats), WEIR_FIELD(leads_loop), WEIR_FIELD(has_static), WEIR_FIELD(watched);
      WEIR_FIELD(restorable), WEIR_FIELD(is_source), WEIR_FIELD(is_bridge), WEIR_FIELD(steered), WEIR_FIELD(fused);
      rows += row.text();
    }
    return table("run::NodeSpec", "nodes", rows);
  }

  bool is_steered() const { return std::ranges::any_of(part_.nodes, &run::NodeSpec::steered); }

  std::string print_changes() {
    if (!is_steered()) return "";
    std::string rows;
    std::vector<std::string> firsts;
    for (int count = 0; const int node : part_.network.all()) {
      firsts.push_back(fmt::format("changes + {}", count));
      if (!part_.nodes[node].steered) continue;
      const int origin = part_.network.actors[node].origin;
      for (const auto& [position, change] : plan_.changes.at(origin))
        rows += fmt::format("    {{{}, [] {{\n    {}    }}}},\n", position,
                            boxes_.print_change(graph_.nodes[origin], printed_[node], change->member()));
      rows += "    {weir::endless, nullptr},\n";
      count += static_cast<int>(plan_.changes.at(origin).size()) + 1;
    }
    return table("board::Change", "changes", rows) +
           fmt::format(
               "const board::Change* next_changes[] = {{{}}};\nboard::Changes steering{{nodes, next_changes}};\n",
               wrapped(firsts));
  }

  std::string print_inputs() const {
    std::string rows;
    for (int i = 0; i < std::ssize(part_.inputs); ++i) {
      const run::InputSpec& spec = part_.inputs[i];
      Row row(fmt::format("{}: {}", i, part_.inlet(i).name));
      row.add("port", "&" + printed_[spec.node].inputs[i - part_.nodes[spec.node].inputs.first]);
      WEIR_FIELD(node), WEIR_FIELD(queue), WEIR_FIELD(delay), WEIR_FIELD(forgiven), WEIR_FIELD(flow);
      WEIR_FIELD(feed), WEIR_FIELD(finite), WEIR_FIELD(in_register);
      rows += row.text();
    }
    return table("run::InputSpec", "inputs", rows);
  }

  std::string print_queues() {
    std::string rows;
    for (int q = 0; q < std::ssize(part_.queues); ++q) {
      const run::QueueSpec& spec = part_.queues[q];
      const int port = q - part_.nodes[spec.node].queues.first;
      const plan::Outlet& outlet = part_.network.actors[spec.node].outputs[port];
      Row row(fmt::format("{}: {}", q, outlet.name));
      row.add("port", "&" + printed_[spec.node].outputs[port]);
      row.add("memory", boxes_.reserve(outlet.name, "_queue", part_.queue_bytes(q),
                                       "the queue to " + part_.first_reader(q).name));
      WEIR_FIELD(node), WEIR_FIELD(readers), WEIR_FIELD(flow), WEIR_FIELD(token_bytes), WEIR_FIELD(capacity);
      WEIR_FIELD(spare), WEIR_FIELD(lead), WEIR_FIELD(alignment), WEIR_FIELD(scratch);
      rows += row.text();
    }
    return table("run::QueueSpec", "queues", rows);
  }

  std::string print_loops() {
    std::string rows;
    for (const run::LoopSpec& spec : part_.loops) {
      Row row(part_.network.actors[spec.nodes.first].name + " to " + part_.network.actors[spec.nodes.last - 1].name);
      WEIR_FIELD(nodes), WEIR_FIELD(rounds), WEIR_FIELD(passes), WEIR_FIELD(patience);
      if (const std::string code = loops_.print(part_, spec); !code.empty()) row.add("code", code);
      rows += row.text();
    }
    return table("run::LoopSpec", "loops", rows);
  }

  std::string print_topology() const {
    std::string rows, names;
    for (const int node : part_.network.all()) {
      const run::Vertex& spec = plan_.vertices[node];
      Row row(part_.network.actors[node].name);
      WEIR_FIELD(feeds), WEIR_FIELD(readers), WEIR_FIELD(bridge_capacity), WEIR_FIELD(role);
      rows += row.text();
      names += "\n    " + string_literal(part_.network.actors[node].name + '\0');
    }
    for (int i = 0; i < std::ssize(part_.inputs); ++i) names += "\n    " + string_literal(part_.inlet(i).name + '\0');
    return table("run::Vertex", "vertices", rows) + index_table("edges", plan_.edges) +
           fmt::format("constexpr char names[] ={};\n", names.empty() ? " \"\"" : names);
  }

  std::string print_state() {
    const auto at_least_one = [](std::size_t count) { return std::max<std::size_t>(count, 1); };
    std::string uses;
    if (part_.scratch_bytes > 0) {
      const int bytes = part_.scratch_bytes + (style_.has_vectors ? 64 : 0);
      uses = fmt::format("  weir::byte scratch[{}];\n", bytes);
      boxes_.buffers.push_back({"the loops' shared memory", bytes});
    }
    for (const int node : part_.network.all())
      if (part_.nodes[node].watched)
        uses += fmt::format("  weir::byte {0}_before[sizeof {0}];\n", printed_[node].object);
    return fmt::format(
        "run::NodeState node_states[{0}];\nrun::Reader reader_states[{1}];\nrun::Queue queue_states[{2}];\n"
        "run::Marks marks[run::mark_words({0})];\nrun::Stride strides[{3}];\n"
        "// No two of these are in use at once.\nunion alignas({4}) Shared {{\n  weir::byte start[1];\n"
        "  run::Wait waits[run::has(run::Ability::oversight) ? {0} : 1];\n{5}  constexpr Shared() : start() {{}}\n}} "
        "shared;\n",
        at_least_one(part_.nodes.size()), at_least_one(part_.inputs.size()), at_least_one(part_.queues.size()),
        at_least_one(part_.strides), style_.has_vectors ? 64 : 8, uses);
  }

  std::string print_tables() const {
    return fmt::format(R"(constexpr run::Tables tables{{.nodes = {{nodes, {}}},
                             .inputs = {{inputs, {}}},
                             .queues = {{queues, {}}},
                             .readers = readers,
                             .loops = loops,
                             .node_states = node_states,
                             .reader_states = reader_states,
                             .queue_states = queue_states,
                             .marks = marks,
                             .strides = strides,
                             .scratch = shared.{},
                             .snapshot = shared.start}};
)",
                       part_.nodes.size(), part_.inputs.size(), part_.queues.size(),
                       part_.scratch_bytes > 0 ? "scratch" : "start");
  }

  std::string print_program() const {
    const std::string whole =
        is_whole() ? fmt::format(
                         "    .topology = weir::run::Topology{{{{generated::vertices, {}}}, generated::edges}},\n"
                         "    .names = generated::names,\n    .has_dynamic_rates = {},\n    .go_straight = {},\n",
                         part_.nodes.size(), !std::ranges::all_of(part_.network.actors, &plan::Actor::is_static),
                         source_.has_firing_loop ? "generated::go_straight" : "nullptr")
                   : "";
    return fmt::format(R"(namespace {} {{
extern constinit const weir::board::Program program{{
    .tables = generated::tables,
    .configure = generated::configure,
    .channels = {{generated::channels, {}}},
    .fingerprint = {:#x},
    .waits = generated::shared.waits,
    .steering = {},
{}}};
}}
)",
                       style_.name_space, source_.channels.size(), source_.fingerprint,
                       is_steered() ? "&generated::steering" : "nullptr", whole);
  }

  const Graph& graph_;
  const plan::Plan& plan_;
  const plan::PartPlan& part_;
  const PartStyle& style_;
  PartSource source_;
  Names names_;
  BoxPrinter boxes_;
  LoopPrinter loops_;
  std::vector<PrintedBox> printed_;
  std::string channel_rows_;
};

}  // namespace

std::vector<int> channels_of(const plan::PartPlan& part) {
  std::vector<int> channels;
  for (const plan::Actor& actor : part.network.actors)
    if (actor.kind == Kind::send || actor.kind == Kind::receive) channels.push_back(actor.bridge);
  return channels;
}

std::string PartSource::text(const std::filesystem::path& root, const std::string& header) const {
  return fmt::format(
      "// {}\n{}#include \"targets/board/members.hpp\"\n"
      "#include \"targets/board/straight.hpp\"\n{}\n{}",
      generated_mark, header.empty() ? "" : fmt::format("#include \"{}\"\n\n", header), includes.lines(root), body);
}

PartSource print_part(const Graph& graph, const plan::Plan& plan, int part, const PartStyle& style) {
  return PartPrinter(graph, plan, part, style).print();
}

}  // namespace weir::codegen
