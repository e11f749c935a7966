// Random graphs, split across processes that run the boards' own loop on the host's code.
#include <doctest/doctest.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include "graphs/load.hpp"
#include "targets/codegen/part_source.hpp"
#include "targets/deploy/stream.hpp"
#include "targets/host/summarise.hpp"
#include "targets/links/linked_part.hpp"
#include "tests/scheduler/random_graph.hpp"
#include "tests/scheduler/test_boxes.hpp"

namespace weir::test {
namespace {

struct Deaf final : host::Listener {
  void note(const std::string&) override {}
  void fail(const std::string&) override {}
};

/// Does what the generated program would.
int serve(const Graph& graph, const plan::Plan& plan, const plan::PartPlan& part) {
  std::deque<std::vector<byte>> rings;
  std::deque<run::Channel> channels;
  std::vector<board::ChannelEnd> ends;
  Deaf deaf;
  const auto make_end = [&](const plan::Actor& actor) {
    const plan::ChannelPlan& each = plan.channels[actor.bridge];
    run::Channel& channel = channels.emplace_back(rings.emplace_back(each.capacity * each.token_bytes).data(),
                                                  each.capacity, each.token_bytes);
    ends.push_back({&channel, actor.kind == plan::Actor::Kind::send});
    return host::channel_end(actor.kind, channel);
  };
  const host::BoundPart bound(graph, part, make_end, deaf);
  std::vector<run::Wait> waits(part.nodes.size());
  return links::serve({.tables = bound.part().tables(),
                       .configure = [] {},
                       .channels = {ends.data(), static_cast<int>(ends.size())},
                       .waits = waits.data()});
}

Summary run_split(const Graph& graph, const plan::Plan& plan, const links::Pace& pace, bool queues_grow) {
  std::vector<links::Route> routes;
  std::vector<pid_t> children;
  for (int p = plan.threads; p < std::ssize(plan.parts); ++p) {
    if (plan.parts[p].nodes.empty()) continue;
    const auto sockets = deploy::socket_pair("link");
    std::fflush(stdout);
    if (children.emplace_back(fork()) == 0) {
      dup2(sockets.second->descriptor(), STDIN_FILENO);
      dup2(sockets.second->descriptor(), STDOUT_FILENO);
      close_range(STDERR_FILENO + 1, ~0U, 0);
      _exit(serve(graph, plan, plan.parts[p]));
    }
    routes.push_back(
        {.part = p,
         .pace = pace,
         .patience_ms = 60'000,
         .queues_grow = queues_grow,
         .connect = [near = sockets.first](const links::Log&) { return std::make_unique<deploy::Stream>(near); }});
  }
  host::Engine engine(graph, plan, {.memory = 1 << 30, .latency = 0.02}, std::move(routes));
  engine.start();
  engine.join();
  for (int status = 0; const pid_t child : children) {
    waitpid(child, &status, 0);
    CHECK((WIFEXITED(status) && WEXITSTATUS(status) <= 1));  // Anything else is a crash, or a sanitizer's report.
  }
  return host::summarise(engine);
}

std::string random_split(const RandomGraph& graph, std::mt19937& random) {
  std::string text = "targets: {mcu: {kind: cortex-m4}, pi: {kind: linux-arm64}}\nplace: {";
  const unsigned share = 1 + random() % 4;
  for (std::size_t i = 0; i < graph.boxes.size(); ++i)
    if (graph.boxes[i].kind != "recorder" && random() % 4 < share)
      text += fmt::format("b{}: {}, ", i, random() % 2 == 0 ? "mcu" : "pi");
  return text + "}\n";
}

TEST_CASE("a random graph split across links gives the same tokens and losses, or names a board's full queue") {
  const int first = from_environment("WEIR_SEED", 1);
  const int count = from_environment("WEIR_GRAPHS", 1000) / 10;
  int too_small = 0;
  for (int seed = first; seed < first + count; ++seed) {
    std::mt19937 random(seed);
    const RandomGraph graph = random_graph(random);
    const std::string split = random_split(graph, random);
    INFO("seed ", seed, "\n", graph.yaml(), split);
    Flowgraph whole = Flowgraph::parse(graph.yaml(), with_test_boxes({.threads = 1}, graph.sinks));
    const std::vector<std::string> losses = whole.run().remarks();
    // A box that specialising removed cannot be placed.
    if (whole.model().nodes.size() != graph.boxes.size()) continue;

    with_test_boxes({}, graph.sinks);
    const plan::Plan plan =
        plan::make_plan(whole.model(), load_mapping_text(split, "split", whole.model()), {.threads = 1 + seed % 2});
    const bool queues_grow = seed % 4 != 0;
    const Summary summary = run_split(
        whole.model(), plan, seed % 3 == 0 ? links::Pace{256, 1024, 1} : links::Pace{.quiet_ms = 1}, queues_grow);
    if (!queues_grow && summary.failure.find("cannot grow there") != std::string::npos) {
      ++too_small;
      continue;
    }
    REQUIRE(summary.failure == "");
    const auto expected = interpret(graph);
    for (int sink = 0; sink < graph.sinks; ++sink)
      REQUIRE_MESSAGE((recorded[sink] == expected[sink]), "recorder ", sink);
    REQUIRE(fmt::format("{}", fmt::join(summary.remarks(), "\n")) == fmt::format("{}", fmt::join(losses, "\n")));
  }
  CHECK(too_small <= count / 10);
}

}  // namespace
}  // namespace weir::test
