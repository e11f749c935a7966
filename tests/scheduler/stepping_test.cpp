// Random graphs with ports, fed in small blocks. WEIR_GRAPHS and WEIR_SEED are as for the other random graphs.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <utility>

#include "tests/scheduler/random_graph.hpp"
#include "tests/scheduler/test_boxes.hpp"

namespace weir::test {
namespace {

using Streams = std::vector<std::vector<int>>;

/// A graph with ports in place of its recorders and most of its finite sources.
struct Opened {
  std::string yaml;
  Options options = with_test_boxes();
  Streams inputs;
  int outputs;

  Opened(RandomGraph graph, std::mt19937& random) : outputs(graph.sinks) {
    std::string ins, outs;
    for (std::size_t b = 0; b < graph.boxes.size(); ++b) {
      RandomBox& box = graph.boxes[b];
      if (box.kind == "recorder") {
        outs += fmt::format("out{}: b{}.out, ", box.a, b);
      } else if (box.kind == "values" && box.a != endless && (inputs.empty() || random() % 4 > 0)) {
        ins += fmt::format("in{}: b{}.in, ", inputs.size(), b);
        options.inputs[fmt::format("in{}", inputs.size())] = {token_type_of<int>()};
        std::vector<int>& tokens = inputs.emplace_back(box.a);
        for (std::size_t i = 0; i < tokens.size(); ++i) tokens[i] = box.data[i % box.data.size()];
      } else {
        continue;
      }
      box = {"offset", box.inputs, box.outputs};
    }
    yaml = fmt::format("inputs: {{{}}}\noutputs: {{{}}}\n{}", ins, outs, graph.yaml());
  }
};

class Stepped {
 public:
  Streams given;

  Stepped(const Opened& opened, bool measure) : given(opened.outputs), graph_(load(opened, measure)) {}

  RawPort input(std::size_t index) { return graph_.input(fmt::format("in{}", index)); }
  void settle() {
    for (bool pulled = true; std::exchange(pulled, false);) {
      while (graph_.step()) {
      }
      for (std::size_t k = 0; k < given.size(); ++k) {
        RawPort out = graph_.output(fmt::format("out{}", k));
        const int held = out.held();
        given[k].resize(given[k].size() + held);
        pulled |= out.pull(given[k].data() + given[k].size() - held, held) > 0;
      }
    }
  }
  bool finished() const { return graph_.finished(); }

 private:
  static Flowgraph load(const Opened& opened, bool measure) {
    Options options = opened.options;
    options.measure = measure;
    return Flowgraph::parse(opened.yaml, options);
  }

  Flowgraph graph_;
};

TEST_CASE("after each small block, a stepped graph has given all that the scheduler by itself would have") {
  const int first = from_environment("WEIR_SEED", 1);
  for (int seed = first; seed < first + from_environment("WEIR_GRAPHS", 150); ++seed) {
    std::mt19937 random(seed);
    const RandomGraph graph = random_graph(random);
    const Opened opened(graph, random);
    INFO("seed ", seed, "\n", opened.yaml);
    // A measured graph takes no short cuts.
    Stepped quick(opened, false), plain(opened, true);
    std::vector<std::span<const int>> left(opened.inputs.begin(), opened.inputs.end());
    const std::size_t largest = std::vector{8, 64, 700}[random() % 3];
    for (bool more = true; std::exchange(more, false);) {
      for (std::size_t k = 0; k < left.size(); ++k) {
        const int count = static_cast<int>(std::min(random() % largest, left[k].size()));
        for (RawPort in : {quick.input(k), plain.input(k)})
          REQUIRE(in.push(left[k].data(), count) == (in.abandoned() ? 0 : count));
        left[k] = left[k].subspan(count);
        more |= !left[k].empty();
      }
      for (Stepped* each : {&quick, &plain}) each->settle();
      for (int k = 0; k < opened.outputs; ++k) REQUIRE(quick.given[k].size() == plain.given[k].size());
    }
    for (std::size_t k = 0; k < left.size(); ++k) quick.input(k).close();
    quick.settle();
    REQUIRE(quick.finished());
    REQUIRE((quick.given == interpret(graph)));
  }
}

}  // namespace
}  // namespace weir::test
