#include "targets/codegen/loop_source.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace weir::codegen {
namespace {

/// A longer delay is read back from its queue.
constexpr int most_items_carried = 8;

/// The ports on one side of a box, as expressions: `in`, `in[1]`.
std::vector<std::string> port_members(const BoxInstance& box, Member::Role side) {
  std::vector<std::string> ports;
  for (const NamedMember& member : box.members())
    for (int k = 0; member.role == side && k < member.ports().size(); ++k)
      ports.push_back(member.family ? fmt::format("{}[{}]", member.name, k) : member.name);
  return ports;
}

/// One loop's functions. Without the graph's names, the text says only what the loop does.
class LoopText {
 public:
  LoopText(const Graph& graph, const plan::PartPlan& part, run::Range nodes, std::string name)
      : graph_(graph), part_(part), nodes_(nodes), name_(std::move(name)) {
    for (const int node : nodes) boxes_.push_back(names_.make(label(node), "_box"));
    for (const int node : nodes) tokens_.push_back(names_.make(label(node), "_out"));
  }

  std::string print() {
    std::string functions, references, pass;
    for (int node = nodes_.first; node < nodes_.last;) {
      const plan::Fusion* fusion = part_.fusion_of(node);
      if (fusion == nullptr) {
        pass += fmt::format("    if (!passes.call({})) return passes.interrupted_in(pass);  // {}\n",
                            node - nodes_.first, comment_text(label(node)));
        ++node;
        continue;
      }
      const std::string function = fmt::format("{}_fused{}", name_, node - nodes_.first);
      std::vector<std::string> arguments;
      for (const int member : fusion->nodes) {
        arguments.push_back(box(member));
        references +=
            fmt::format("  auto& {} = passes.box<{}>({});\n", box(member), type(member), member - nodes_.first);
      }
      arguments.push_back(
          fmt::format("{}{}.granularity * {}", fusion->serial ? "passes.count * " : "", box(node), fusion->width));
      functions += print_fusion(*fusion, function);
      pass += fmt::format("{0}passes.enter({1});\n{0}{2}({3});\n", fusion->serial ? "  " : "    ", node - nodes_.first,
                          function, join(arguments, ", "));
      node = fusion->nodes.last;
    }
    if (const plan::Fusion* first = part_.fusion_of(nodes_.first); first == nullptr || !first->serial)
      pass = "  for (int pass = 0; pass < passes.count; ++pass, passes.advance()) {\n" + pass + "  }\n";
    return fmt::format(
        "{}run::Progress {}(const run::Passes& turn) {{\n  const run::Passes passes = turn;\n{}{}"
        "  return passes.completed();\n}}\n\n",
        functions, name_, references, pass);
  }

 private:
  struct Body {
    std::string before, inside, at_end;
  };

  std::string label(int node) const { return name_.empty() ? "" : part_.network.actors[node].name; }
  const BoxInstance& instance(int node) const { return graph_.nodes[part_.network.actors[node].origin].box; }
  std::string type(int node) const { return class_name(instance(node).type()); }
  const std::string& box(int node) const { return boxes_[node - nodes_.first]; }
  const std::string& token(int node) const { return tokens_[node - nodes_.first]; }

  /// For a box that only copies, whose ports hold bytes: the type of its tokens' elements. Else empty.
  std::string copied_type(int node) const {
    const plan::Actor& actor = part_.network.actors[node];
    return actor.conduct.only_copies ? element_name(graph_.nodes[actor.origin].outputs[0].stream.token.element) : "";
  }
  std::string items(int node, const std::string& port) const {
    const std::string copied = copied_type(node);
    return fmt::format("{}.{}.{}()", box(node), port, copied.empty() ? "data" : "as<" + copied + ">");
  }

  /// Whether registers join the two nodes, so that neither can be ahead of the other.
  bool in_step(int from, int to) const {
    std::vector<int> reached{from};
    for (std::size_t next = 0; next < reached.size(); ++next)
      for (int i = part_.nodes[nodes_.first].inputs.first; i < part_.nodes[nodes_.last - 1].inputs.last; ++i) {
        const int reader = part_.inputs[i].node, writer = part_.inlet(i).from.node;
        const int other = reader == reached[next] ? writer : writer == reached[next] ? reader : run::none;
        if (part_.inputs[i].in_register && other != run::none && std::ranges::count(reached, other) == 0)
          reached.push_back(other);
      }
    return std::ranges::count(reached, to) > 0;
  }

  /// The expression for an input's token.
  std::string read(const plan::Fusion& fusion, int input, const std::string& port, Body& body) {
    const int node = part_.inputs[input].node, writer = part_.inlet(input).from.node;
    if (part_.inputs[input].in_register) return token(writer);
    const std::string name = names_.make(name_.empty() ? "" : part_.inlet(input).name, "_at");
    body.before += fmt::format("  const auto* {} = {};\n", name, items(node, port));
    const int64 delay = part_.network.initial_tokens(part_.inlet(input)) * fusion.width;
    if (!fusion.serial || !fusion.nodes.contains(writer) || delay > most_items_carried || !in_step(writer, node))
      return name + "[i]";

    std::vector<std::string> carried;
    for (int k = 0; k < delay; ++k) {
      carried.push_back(names_.make(label(writer), fmt::format("_z{}", delay - k)));
      body.before += fmt::format("  auto {} = {}[{}];\n", carried.back(), name, k);
      if (k > 0) body.at_end += fmt::format("    {} = {};\n", carried[k - 1], carried[k]);
    }
    body.at_end += fmt::format("    {0} = run::seen_as<decltype({0})>({1});\n", carried.back(), token(writer));
    return carried.front();
  }

  std::string print_fusion(const plan::Fusion& fusion, const std::string& function) {
    Body body;
    std::string parameters;
    bool vectors = !fusion.serial;
    for (const int node : fusion.nodes) {
      const run::NodeSpec& spec = part_.nodes[node];
      vectors &= part_.network.actors[node].independent;
      parameters += fmt::format("    {}& __restrict {},\n", type(node), box(node));
      const std::vector<std::string> ports = port_members(instance(node), Member::Role::input);
      std::vector<std::string> arguments{box(node)};
      for (const int i : spec.inputs) arguments.push_back(read(fusion, i, ports[i - spec.inputs.first], body));
      const std::string copied = copied_type(node);
      body.inside += fmt::format("    const auto {} = {};\n", token(node),
                                 copied.empty() ? fmt::format("run::each({})", join(arguments, ", "))
                                                : fmt::format("run::seen_as<{}>({})", copied, arguments.back()));

      bool is_stored = false;
      for (const int r : part_.queues[spec.queues.first].readers)
        is_stored |= !part_.inputs[part_.readers[r]].in_register;
      if (!is_stored) continue;
      const std::string out = names_.make(label(node), "_to");
      body.before += fmt::format("  auto* {} = {};\n", out,
                                 items(node, port_members(instance(node), Member::Role::output).front()));
      body.inside += fmt::format("    {}[i] = {};\n", out, token(node));
    }
    return fmt::format(
        "[[gnu::flatten]] inline void {}(\n{}    int count) {{\n{}  {}for (int i = 0; i < count; ++i) {{\n{}{}  "
        "}}\n}}\n\n",
        function, parameters, body.before, vectors ? "WEIR_VECTOR_LOOP " : "", body.inside, body.at_end);
  }

  const Graph& graph_;
  const plan::PartPlan& part_;
  run::Range nodes_;
  std::string name_;
  Names names_;
  std::vector<std::string> boxes_;
  std::vector<std::string> tokens_;
};

}  // namespace

std::string LoopPrinter::print(const plan::PartPlan& part, const run::LoopSpec& loop) {
  bool fuses = false;
  for (const int node : loop.nodes) {
    if (!part.nodes[node].fused) continue;
    fuses = true;
    includes_.add(graph_.nodes[part.network.actors[node].origin]);
  }
  if (!fuses) return "";
  std::string& name = by_form_[LoopText(graph_, part, loop.nodes, "").print()];
  if (name.empty()) {
    name = names_.make(part.network.actors[loop.nodes.first].name, "_loop");
    text_ += LoopText(graph_, part, loop.nodes, name).print();
  }
  return name;
}

}  // namespace weir::codegen
