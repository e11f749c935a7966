// Uses a box of its own, a shipped graph, and the graph that it is given, whose header and loops it compiles.
#include <cstdio>
#include <weir/builder.hpp>

#include "cube.hpp"

namespace {

float answer_to_three(weir::Flowgraph graph) {
  auto in = graph.input<float>("in");
  auto out = graph.output<float>("out");
  float block[] = {3};
  return graph.process(in, block, out, block).given == 1 ? block[0] : 0;
}

}  // namespace

int main(int, char** argv) {
  weir::Flowgraph::load("demo", {.arguments = {{"seconds", "0.05"}, {"output", "embedded.wav"}}}).run();
  weir::GraphBuilder builder;
  builder.add<cube_box>("cubed").input<float>("in", "cubed").output("out", "cubed");
  std::printf("%g %g\n", answer_to_three(builder.build()),
              answer_to_three(weir::Flowgraph::load(argv[1], {.arguments = {{"gain", "2"}}, .compile = true})));
}
