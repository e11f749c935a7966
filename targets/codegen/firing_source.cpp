#include "targets/codegen/firing_source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "targets/codegen/spelling.hpp"

namespace weir::codegen {
namespace {

using Kind = plan::Actor::Kind;

/// Each costs a few hundred bytes of flash.
constexpr int most_nodes = 32;

/// A cycle is quicker in the scheduler's loops, which make many passes a turn.
bool suits(const plan::Actor& actor) {
  return actor.is_static() && actor.cycle == run::none && !actor.steered && !actor.discards_endless;
}

}  // namespace

std::string print_firing_loop(const plan::PartPlan& part, const std::vector<std::string>& channels) {
  if (part.network.size() > most_nodes || !std::ranges::all_of(part.network.actors, suits)) return "";
  std::string calls;
  for (int node = 0, channel = 0; node < part.network.size(); ++node) {
    const plan::Actor& actor = part.network.actors[node];
    std::string about = actor.name;
    if (actor.kind != Kind::box) {
      calls +=
          fmt::format("  pass.{}<{}>({});", actor.kind == Kind::send ? "send" : "receive", node, channels[channel++]);
    } else if (const int loop = part.nodes[node].loop; loop == run::none) {
      calls += fmt::format("  pass.fire<{}>();", node);
    } else {
      calls += fmt::format("  pass.fire<{}, {}>();", node, part.loops[loop].nodes.last);
      node = part.loops[loop].nodes.last - 1;
      about += " to " + part.network.actors[node].name;
    }
    calls += fmt::format("  // {}\n", comment_text(about));
  }
  return fmt::format(
      "\n// The firing loop\n[[gnu::flatten]] board::Outcome go_straight(run::Part& part) {{\n"
      "  board::Straight<tables> pass(part);\n{}  return pass.outcome();\n}}\n",
      calls);
}

}  // namespace weir::codegen
