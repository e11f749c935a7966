// WEIR_GRAPHS sets how many random graphs are tried, and WEIR_SEED the first one's seed.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/scheduler/random_graph.hpp"
#include "tests/scheduler/test_boxes.hpp"

namespace weir::test {
namespace {

TEST_CASE("any schedule of a random graph gives what the plain interpreter gives, and reports the same losses") {
  const int first = from_environment("WEIR_SEED", 1);
  for (int seed = first; seed < first + from_environment("WEIR_GRAPHS", 1000); ++seed) {
    std::mt19937 random(seed);
    const RandomGraph graph = random_graph(random);
    const std::string yaml = graph.yaml();
    const auto expected = interpret(graph);
    const auto granularity = [&] { return std::vector{0, 0, 1, 2, 7, 100}[random() % 6]; };
    const int threads = 2 + static_cast<int>(random() % 3);
    const Options schedules[] = {
        {.threads = 1},
        {.threads = 1, .granularity = granularity()},
        {.threads = threads, .granularity = granularity()},
        {.granularity = granularity(), .mapping_text = random_mapping(graph, threads, random)}};
    std::vector<std::string> losses;
    for (const Options& options : schedules) {
      INFO("seed ", seed, ", threads ", options.threads, ", granularity ", options.granularity, "\n", yaml,
           options.mapping_text);
      Flowgraph flowgraph = Flowgraph::parse(yaml, with_test_boxes(options, graph.sinks));
      const Summary summary = random() % 3 == 0 ? flowgraph.wait() : flowgraph.run();
      for (int sink = 0; sink < graph.sinks; ++sink) {
        REQUIRE_MESSAGE(recorded[sink].size() == expected[sink].size(), "recorder ", sink);
        REQUIRE_MESSAGE((recorded[sink] == expected[sink]), "recorder ", sink);
      }
      losses.emplace_back();
      for (const std::string& remark : summary.remarks()) losses.back() += remark + "\n";
      REQUIRE(losses.back() == losses.front());
    }
  }
}

TEST_CASE("changes that leave each value as it was leave a random graph's results, and its end, as they were") {
  const int first = from_environment("WEIR_SEED", 1);
  for (int seed = first; seed < first + from_environment("WEIR_GRAPHS", 1000) / 2; ++seed) {
    std::mt19937 random(seed);
    const RandomGraph graph = random_graph(random);
    Options options{.threads = 3};
    for (std::size_t b = 0; b < graph.boxes.size(); ++b)
      for (int k = 0; k < 8 && (graph.boxes[b].kind == "scale" || graph.boxes[b].kind == "offset"); ++k)
        options.changes.push_back(fmt::format("b{}.by={}@{}", b, graph.boxes[b].a, random() % 9000));
    INFO("seed ", seed, "\n", graph.yaml());
    Flowgraph::parse(graph.yaml(), with_test_boxes(options, graph.sinks)).run();
    REQUIRE((recorded == interpret(graph)));
  }
}

}  // namespace
}  // namespace weir::test
