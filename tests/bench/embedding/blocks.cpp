// Times pushing, stepping and pulling blocks, against the same boxes between `values` and `discard` with the block as
// their granularity. Each figure is the best of several runs. Arguments pick graphs by name, and block sizes.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <weir/builder.hpp>

namespace {

using weir::GraphBuilder;
using weir::Literal;

constexpr int runs = 25;
constexpr double rate = 48000;

struct Subject {
  std::string name;
  GraphBuilder boxes;
  std::vector<std::string> inputs;
  std::string output;
  bool compile = false;
};

struct Stage {
  std::string kind;
  GraphBuilder::Parameters parameters;
};

Subject chain(const std::string& name, const std::vector<Stage>& stages, bool compile = false) {
  GraphBuilder builder;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    builder.add(fmt::format("b{}", i), stages[i].kind, stages[i].parameters);
    if (i > 0) builder.connect(fmt::format("b{}", i - 1), fmt::format("b{}", i));
  }
  return {name, builder, {"b0"}, fmt::format("b{}", stages.size() - 1), compile};
}

Stage fir(int taps) { return {"fir", {{"taps", Literal::yaml(fmt::format("{{lowpass: 4000, count: {}}}", taps))}}}; }

Subject feedback(const std::string& name, int delay, const Stage& decay, bool compile = false) {
  GraphBuilder builder;
  builder.add("mix", "add").add("z", "delay", {{"tokens", delay}}).add("decay", decay.kind, decay.parameters);
  return {name, builder.connect("mix -> z -> decay -> mix.in1"), {"mix.in0"}, "mix", compile};
}

Subject mixer() {
  GraphBuilder builder;
  builder.add("voice", "fir", fir(127).parameters).add("music", "scale", {{"by", 0.3}}).add("mix", "add");
  return {"mixer", builder.connect("voice -> mix.in0").connect("music -> mix.in1"), {"voice", "music"}, "mix"};
}

Subject branch() {
  GraphBuilder builder;
  builder.add("low", "fir", fir(63).parameters).add("loud", "above", {{"level", 0}});
  builder.add("split", "branch_c").add("a", "scale", {{"by", 2}}).add("b", "tanh").add("join", "merge_c");
  builder.connect("low -> split").connect("low -> loud -> split.c").connect("loud -> join.c");
  builder.connect("split.out0 -> a -> join.in0").connect("split.out1 -> b -> join.in1");
  return {"branch", builder, {"low"}, "join"};
}

std::vector<Subject> subjects() {
  const Stage gain{"scale", {{"by", 0.5}}};
  const Stage band{"iir", {{"sections", Literal::yaml("{butterworth: 4000, order: 8}")}}};
  const std::vector<Stage> shaper{gain, {"offset", {{"by", 0.1}}},           {"tanh", {}},
                                  gain, {"clip", {{"low", 0}, {"high", 1}}}, gain};
  return {chain("gain", {gain}),
          chain("fir63", {fir(63), gain}),
          chain("fir127", {fir(127), gain}),
          chain("fir255", {fir(255), gain}),
          chain("iir8", {band, gain}),
          chain("strip", {{"dc_block", {{"cutoff", 20}}}, band, fir(127), gain, {"tanh", {}}}),
          chain("resample", {{"resample", {{"to", 44100}}}, gain}),
          chain("reverb", {fir(16383), gain}),
          chain("shaper", shaper),
          chain("shaper_compiled", shaper, true),
          mixer(),
          branch(),
          feedback("echo", 4800, {"fir", {{"taps", std::vector<float>(31, 0.02F)}}}),
          feedback("pole", 1, gain),
          feedback("pole_compiled", 1, gain, true)};
}

/// In nanoseconds.
template <class Run> double time_of(weir::Flowgraph& graph, Run run) {
  graph.reset();
  graph.prepare();
  const auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

void compare(const Subject& subject, int block) {
  const int blocks = 1'000'000 / std::max(block, 100);
  std::vector<float> samples(block), results(block + 4096);
  for (int i = 0; i < block; ++i) samples[i] = std::sin(static_cast<float>(i + 1));
  GraphBuilder closed = subject.boxes, open = subject.boxes;
  for (std::size_t i = 0; i < subject.inputs.size(); ++i) {
    const std::string name = fmt::format("in{}", i);
    closed.add(name, "values", {{"data", samples}, {"count", block * blocks}, {"rate", rate}});
    closed.connect(name, subject.inputs[i]);
    open.input<float>(name, subject.inputs[i], rate);
  }
  closed.add("out", "discard").connect(subject.output, "out");
  weir::Flowgraph alone = closed.build({.threads = 1, .granularity = block, .compile = subject.compile, .live = {}});
  weir::Flowgraph fed = open.output("out", subject.output).build({.compile = subject.compile});
  std::vector<weir::InputPort<float>> inputs;
  inputs.reserve(subject.inputs.size());
  for (std::size_t i = 0; i < subject.inputs.size(); ++i) inputs.push_back(fed.input<float>(fmt::format("in{}", i)));
  auto out = fed.output<float>("out");
  const auto feed = [&] {
    std::size_t pulled = 0;
    for (int i = 0; i < blocks; ++i) {
      for (auto& in : inputs)
        if (in.push(samples) != samples.size()) throw std::runtime_error("an input is full");
      while (fed.step()) {
      }
      pulled += out.pull(results);
    }
    if (pulled == 0) throw std::runtime_error("nothing came out");
  };
  const auto process = [&] {
    for (int i = 0; i < blocks; ++i) {
      std::size_t taken = 0;
      for (auto& in : std::span(inputs).subspan(1)) taken += in.push(samples);
      taken += fed.process(inputs[0], samples, out, results).taken;
      if (taken != inputs.size() * block) throw std::runtime_error("an input is full");
    }
  };
  double from_values = INFINITY, through_ports = INFINITY, in_one_call = INFINITY;
  for (int run = 0; run < runs; ++run) {
    from_values = std::min(from_values, time_of(alone, [&] { alone.wait(); }) / blocks);
    through_ports = std::min(through_ports, time_of(fed, feed) / blocks);
    in_one_call = std::min(in_one_call, time_of(fed, process) / blocks);
  }
  fmt::print("{:16} {:6} {:8.0f} {:8.0f} {:+7.0f}% {:8.0f} {:+7.0f}%\n", subject.name, block, from_values,
             through_ports, (through_ports / from_values - 1) * 100, in_one_call,
             (in_one_call / from_values - 1) * 100);
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string> names;
  std::vector<int> sizes;
  for (const std::string word : std::span(argv + 1, argc - 1))
    if (std::isdigit(word[0]) != 0) sizes.push_back(std::stoi(word));
    else names.push_back(word);
  if (sizes.empty()) sizes = {64};
  fmt::print("{:16} {:>6} {:>8} {:>8} {:>17}  ns a block\n", "graph", "block", "values", "ports", "process");
  for (const int block : sizes)
    for (const Subject& subject : subjects())
      if (names.empty() || std::ranges::count(names, subject.name) > 0) compare(subject, block);
}
