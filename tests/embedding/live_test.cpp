#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <thread>

#include "scheduler/plan/plan.hpp"
#include "tests/embedding/feeding.hpp"

namespace {

using weir::Flowgraph;
using weir::GraphBuilder;

/// Takes each token from the fuller input, so its output depends on timing.
struct fuller : weir::Box {
  Input<float, nondet> in0, in1;
  Output<float, dynamic> out;
  WEIR_MEMBERS(in0, in1, out);

  void Apply() {
    const auto& from = avail(in1) > avail(in0) ? in1 : in0;
    const int count = std::min(avail(from), granularity);
    std::copy_n(from.data(), count, out.data());
    consume(from, count);
    produce(out, count);
  }
};
WEIR_BOX(fuller);

/// What it takes is no interval.
struct picky : weir::Box {
  Input<float> in;
  Output<float> out;
  Param<bool, live> inverts{false};
  Param<int, live> odd{1};
  WEIR_MEMBERS(in, out, inverts, odd);

  void Configure(Setup& setup) const { setup.require(odd % 2 != 0, odd, "must be odd"); }
  float Each(float x) const { return inverts ? -x : x; }
};
WEIR_BOX(picky);

struct Saved {
  explicit Saved(const std::string& text) { std::ofstream(path) << text; }
  ~Saved() { std::filesystem::remove(path); }

  std::filesystem::path path = std::filesystem::temp_directory_path() / ("weir-recording-" + std::to_string(getpid()));
};

TEST_CASE("a change at once holds from the next block, and one with a position from that firing") {
  Flowgraph graph = gain_graph(1).build();
  weir::Knob knob = graph.knob("gain.by");
  graph.set("gain.by", 5, 7);
  graph.set("gain.by", "2 * 2", 5);
  CHECK(process(graph, {1, 1}) == Samples{1, 1});
  knob.set(9);
  graph.set("gain.by", 2);
  CHECK(process(graph, {1}) == Samples{2});
  knob.set(3);
  CHECK(graph.parameters().at(0).values == std::vector<double>{3});
  CHECK(process(graph, {1, 1, 1, 1, 1}) == Samples{3, 3, 4, 4, 5});
  CHECK(graph.parameters().at(0).values == std::vector<double>{5});
  graph.reset();
  CHECK(process(graph, Samples(8, 1)) == Samples(8, 1));
  knob.set(6);
  CHECK(process(graph, {1}) == Samples{6});
}

TEST_CASE("the summary names a change that came late, or was never reached") {
  Flowgraph graph = gain_graph(1).build();
  process(graph, {1, 1, 1});
  graph.set("gain.by", 2, 1);
  graph.set("gain.by", 3, 100);
  CHECK(process(graph, {1}) == Samples{2});
  graph.input("in").close();
  CHECK(graph.wait().remarks() ==
        std::vector<std::string>{"gain.by was to change at 1, but its box was already at 3",
                                 "gain.by was to change at 100, but its box ended before that"});
}

TEST_CASE("a change must pass the box's own checks, with the changes before it") {
  const GraphBuilder builder =
      GraphBuilder().add("limit", "clip", {{"low", 0}, {"high", 1}}).input<float>("in", "limit").output("out", "limit");
  Flowgraph graph = builder.build();
  CHECK_REFUSED(graph.set("limit.low", 5), "limit.low cannot be above high");
  graph.set("limit.high", 9);
  graph.set("limit.low", 5);
  CHECK(process(graph, {0, 20}) == Samples{5, 9});
  CHECK_REFUSED(builder.build({.changes = {"limit.low=5@2", "limit.high=9@3"}}), "cannot be above high");
  graph = builder.build({.changes = {"limit.low=5@1", "limit.high=9@1"}});
  CHECK(process(graph, {0, 0}) == Samples{0, 5});
}

TEST_CASE("a knob, and set, refuse just the values that loading refuses") {
  struct Case {
    const char* kind;
    const char* parameter;
    GraphBuilder::Parameters others;
  };
  const Case cases[] = {{"scale", "by"},
                        {"shift", "frequency"},
                        {"agc", "level"},
                        {"clip", "low", {{"high", 1}}},
                        {"squelch", "hysteresis", {{"level", -20}}},
                        {"picky", "odd"},
                        {"picky", "inverts"}};
  const auto refuses = [](const auto& action) {
    try {
      return action(), false;
    } catch (const weir::GraphError&) {
      return true;
    }
  };
  int refusals = 0;
  for (const Case& each : cases) {
    const auto load = [&](double value) {
      GraphBuilder::Parameters parameters = each.others;
      parameters.emplace_back(each.parameter, value);
      return GraphBuilder()
          .add("x", each.kind, parameters)
          .input<float>("in", "x", 48000)
          .output("out", "x")
          .build({.boxes = {&weir::kind_of<picky_box>}});
    };
    const std::string name = std::string("x.") + each.parameter;
    Flowgraph graph = load(1);
    weir::Knob knob = graph.knob(name);
    for (const double value : {-1.0, 0.0, 0.5, 2.0, 3.0, 1e300, double{INFINITY}, double{NAN}}) {
      INFO(each.kind, ".", each.parameter, " = ", value);
      const bool expected = refuses([&] { load(value); });
      const std::vector<double> before = graph.parameters().back().values;
      CHECK(refuses([&] { knob.set(value); }) == expected);
      CHECK(refuses([&] { graph.set(name, value); }) == expected);
      if (expected) CHECK(graph.parameters().back().values == before);
      refusals += static_cast<int>(expected);
    }
  }
  CHECK(refusals > 20);
}

TEST_CASE("knobs and set check against each other's values, present and to come") {
  Flowgraph graph = GraphBuilder()
                        .add("limit", "clip", {{"low", 0}, {"high", 1}})
                        .input<float>("in", "limit")
                        .output("out", "limit")
                        .build();
  weir::Knob low = graph.knob("limit.low");
  weir::Knob high = low;
  high = graph.knob("limit.high");
  CHECK_REFUSED(low.set(5), "limit.low cannot be above high");
  high.set(9);
  low.set(5);
  CHECK_REFUSED(graph.set("limit.high", 4), "cannot be above high");
  graph.set("limit.low", 8, 100);
  CHECK_REFUSED(high.set(7), "cannot be above high");
  CHECK(process(graph, {0, 20}) == Samples{5, 9});
}

/// Heavy enough to be replicated, with boxes whose `Update` keeps a phase, loads a table, or is not there.
Flowgraph receiver(weir::Options options, bool from_port) {
  GraphBuilder builder;
  if (from_port) builder.input<float>("in", "tune", 48000);
  else builder.add("x", "tone", {{"frequency", 500}, {"rate", 48000}, {"count", 600'000}}).connect("x -> tune");
  return builder.add("tune", "shift", {{"frequency", 1000}})
      .add("long", "fir", {{"taps", weir::Literal::yaml("{lowpass: 5e3, count: 1001}")}})
      .add("thin", "fir", {{"taps", {1, 2, 3, 2, 1}}, {"down", 3}})
      .add("gain", "scale", {{"by", 1}})
      .add("part", "real")
      .connect("tune -> long -> thin -> gain -> part")
      .output("out", "part")
      .build(std::move(options));
}

Samples listen(Flowgraph& graph, bool from_port) {
  if (from_port) return stream(graph, ramp(600'000), 20'000, true);
  auto out = graph.output<float>("out");
  Samples result;
  for (graph.start(); !out.ended(); append(out, result))
    if (out.held() == 0 && !out.ended()) graph.wait_for_ports();
  return result;
}

TEST_CASE("live boxes are replicated, and give the bytes of one thread whenever they are changed") {
  for (const bool from_port : {false, true}) {
    std::vector<std::string> changes{"tune.frequency=-300@70001", "long.taps={lowpass: 1e3, count: 1001}@70500",
                                     "thin.taps=[1, 0, 0, 0, 1]@100000", "tune.frequency=7@599999", "gain.by=2@0"};
    if (!from_port) changes.emplace_back("x.frequency=800@400003");
    Flowgraph alone = receiver({.threads = 1, .changes = changes}, from_port);
    Flowgraph shared = receiver({.threads = 3, .changes = changes}, from_port);
    REQUIRE(shared.plan().farms.size() == 1);
    REQUIRE(shared.plan().farms[0].run.actors.size() >= 3);
    const Samples expected = listen(alone, from_port);
    CHECK(expected.size() == 200'000);
    for (int run = 0; run < 2; ++run, shared.reset()) {
      CHECK((listen(shared, from_port) == expected));
      CHECK(shared.wait().remarks().empty());
    }

    Flowgraph turned = receiver({.threads = 3, .record = true}, from_port);
    Samples heard;
    {
      const std::jthread hand([&](const std::stop_token& stop) {
        for (int value = 0; !stop.stop_requested() && value < 2000; ++value) {
          turned.set(value % 2 == 0 ? "tune.frequency" : "gain.by", value);
          std::this_thread::sleep_for(std::chrono::microseconds(500));
        }
      });
      heard = listen(turned, from_port);
    }
    turned.wait();
    const Saved saved(turned.recording());
    Flowgraph again = receiver({.threads = 1, .replay = saved.path}, from_port);
    CHECK((listen(again, from_port) == heard));
  }
}

TEST_CASE("taps change in every member of a family, and a refused change changes nothing") {
  Flowgraph graph = GraphBuilder()
                        .add("stage", "fir", {{"taps", {1, 0}}, {"copies", 2}})
                        .connect("stage0 -> stage1")
                        .input<float>("in", "stage0")
                        .output("out", "stage1")
                        .build();
  CHECK_REFUSED(graph.set("stage*.taps", {1, 2, 3}), "must keep its 2 entries");
  CHECK_REFUSED(graph.set("stage0.down", 2), "stage0.down cannot change");
  CHECK_REFUSED(graph.set("stage0.tapz", 2), "did you mean stage0.taps");
  CHECK_REFUSED(graph.knob("stage0.taps"), "has no knob");
  CHECK(process(graph, {1, 0, 0}) == Samples{1, 0, 0});
  graph.set("stage*.taps", {1, 2});
  CHECK(process(graph, {1, 0, 0}) == Samples{1, 4, 4});
  const weir::LiveParameter taps = graph.parameters().at(1);
  CHECK((taps.name == "stage1.taps" && taps.is_table && taps.values == std::vector<double>{1, 2}));
  CHECK_REFUSED(gain_graph(1).build({.live = {}}).set("gain.by", 2), "Options::live");
}

TEST_CASE("changes made from another thread are replayed exactly") {
  const GraphBuilder builder = gain_graph(1);
  const Samples input(2'000'000, 1);
  Flowgraph graph = builder.build({.record = true});
  Samples first;
  {
    graph.set("gain.by", 0.5);
    const std::jthread hand([&](const std::stop_token& stop) {
      for (int value = 2; !stop.stop_requested() && value < 5000; ++value) graph.knob("gain.by").set(value);
    });
    first = stream(graph, input, 512, true);
  }
  graph.wait();
  CHECK((std::ranges::is_sorted(first) && first != input));
  const Saved saved(graph.recording());
  Flowgraph again = builder.build({.granularity = 100, .replay = saved.path});
  CHECK(stream(again, input, 3000) == first);
  CHECK(again.wait().remarks().empty());
}

TEST_CASE("a merge is replayed as it went, however its tokens arrive") {
  for (const char* kind : {"f_umerge", "fuller"}) {
    const auto run = [&](int turns, int scale, weir::Options options, std::string* recording = nullptr) {
      options.boxes = {&weir::kind_of<fuller_box>};
      Flowgraph graph = GraphBuilder()
                            .add("join", kind)
                            .input<float>("in", "join.in0")
                            .input<float>("other", "join.in1")
                            .output("out", "join")
                            .build(options);
      Samples result;
      for (int turn = 0; turn < turns; ++turn) {
        const auto block = [&](int size, int base) { return ramp(size * scale, base + turn * size * scale); };
        REQUIRE(graph.input<float>("other").push(block(5, 10000)) > 0);
        std::ranges::copy(process(graph, block(3, 0)), std::back_inserter(result));
      }
      graph.input("other").close();
      graph.input("in").close();
      std::ranges::copy(process(graph, {}), std::back_inserter(result));
      graph.wait();
      if (recording != nullptr) *recording = graph.recording();
      return result;
    };
    std::string recording;
    const Samples first = run(100, 1, {.record = true}, &recording);
    REQUIRE(first.size() == 800);
    const Saved saved(recording);
    CHECK(run(1, 100, {}) != first);
    CHECK(run(1, 100, {.replay = saved.path}) == first);
    CHECK(run(25, 4, {.granularity = 3, .replay = saved.path}) == first);
    CHECK_THROWS_WITH_AS(run(1, 50, {.replay = saved.path}), doctest::Contains("other input"), weir::RunError);
    CHECK_REFUSED(gain_graph(1).build({.replay = saved.path}), "is of another graph");
  }
}

}  // namespace
