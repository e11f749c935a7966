#include <algorithm>
#include <array>
#include <cfenv>
#include <complex>
#include <csignal>
#include <filesystem>
#include <thread>

#include "tests/embedding/feeding.hpp"

namespace {

using weir::Flowgraph;
using weir::GraphBuilder;

struct Hit {
  int at;
  float height;
  WEIR_FIELDS(at, height);
};

struct find_hits : weir::Box {
  Input<float> in;
  Output<Hit, dynamic> out;
  Param<float> above;
  WEIR_MEMBERS(in, out, above);

  void Apply() {
    int found = 0;
    for (int g = 0; g < granularity; ++g) {
      if (in[g] < 0) throw std::domain_error("a negative height");
      if (in[g] > above) out[found++] = {static_cast<int>(position()) + g, in[g]};
    }
    produce(out, found);
  }
};
WEIR_BOX(find_hits);

/// Passes tokens up to the first zero.
struct until_zero : weir::Box {
  Input<float> in;
  Output<float> out;
  WEIR_MEMBERS(in, out);

  void Apply() {
    for (int g = 0; g < granularity; ++g) {
      if (in[g] == 0) return finish(g);
      out[g] = in[g];
    }
  }
};
WEIR_BOX(until_zero);

Flowgraph hits_graph() {
  return GraphBuilder()
      .add<find_hits_box>("find", {{"above", 2}})
      .input<float>("in", "find")
      .output("out", "find")
      .build();
}

TEST_CASE("one step passes each block, for as long as the graph runs") {
  Flowgraph graph = gain_graph(2).build();
  auto in = graph.input<float>("in");
  auto out = graph.output<float>("out");
  int wrong = 0;
  for (int turn = 0; turn < 3000; ++turn) {
    Samples block = ramp(64, static_cast<float>(turn));
    wrong += in.push(block) != 64 || !graph.step() || out.pull(block) != 64 || block[63] != 2.0F * (turn + 63.0F);
  }
  CHECK(wrong == 0);
  in.close();
  settle(graph);
  CHECK(graph.finished());
  CHECK(out.ended());
  CHECK(graph.wait().box("gain").firings == 3000 * 64);
}

TEST_CASE("process works in place, keeps what does not fit for later, and mixes with push and pull") {
  Flowgraph graph =
      GraphBuilder().add("sum", "fir", {{"taps", {1, 1}}}).input<float>("in", "sum").output("out", "sum").build();
  auto in = graph.input<float>("in");
  auto out = graph.output<float>("out");
  Samples result;
  int fed = 0;
  for (int turn = 0; turn < 3000; ++turn) {
    Samples block = ramp(std::array{64, 64, 1, 0, 64, 900, 64}[turn % 7], static_cast<float>(fed));
    fed += static_cast<int>(block.size());
    if (turn % 13 == 0) {
      REQUIRE(in.push(block) == block.size());
      continue;
    }
    const auto [taken, given] =
        graph.process(in, block, out, std::span(block).subspan(turn % 11 == 0 && !block.empty()));
    REQUIRE(taken == block.size());
    std::ranges::copy(std::span(block).subspan(turn % 11 == 0 && !block.empty(), given), std::back_inserter(result));
    if (turn % 5 == 0) append(out, result);
  }
  in.close();
  settle(graph);
  append(out, result);
  Samples expected = ramp(fed);
  for (float& x : expected) x = std::max(2 * x - 1, 0.0F);
  CHECK(result == expected);
  CHECK(graph.wait().box("sum").firings == fed);
}

TEST_CASE("blocks of any size, stepped or on workers, give the same stream") {
  constexpr const char* echo = R"(
inputs: {in: mix.in0}
outputs: {out: thin.out}
boxes:
  mix: {box: add}
  z: {box: delay, tokens: 100}
  turn: {box: scale, by: -1}
  ones: {box: values, data: [1], count: endless}
  lift: {box: add}
  thin: {box: keep, every: 3}
connect: [mix -> z -> turn -> mix.in1, mix -> lift -> thin, ones -> lift.in1]
)";
  const Samples input = ramp(100'000);
  Samples mixed = input, expected;
  for (std::size_t i = 100; i < mixed.size(); ++i) mixed[i] -= mixed[i - 100];
  for (std::size_t i = 0; i < mixed.size(); i += 3) expected.push_back(mixed[i] + 1);
  const weir::Options schedules[] = {{}, {.granularity = 7}, {.mapping_text = "place: {mix: host.0, thin: host.1}"}};
  for (const weir::Options& options : schedules) {
    Flowgraph graph = Flowgraph::parse(echo, options);
    for (const std::size_t block : {5, 64, 1'000'000})
      for (const bool workers : {false, true}) {
        CHECK(stream(graph, input, block, workers) == expected);
        CHECK(graph.wait().box("mix").firings == 100000);
        graph.reset();
      }
  }
}

TEST_CASE("small blocks through fixed rates give what one large block does") {
  constexpr const char* chain = R"(
inputs: {in: {to: mix.in0, rate: 48000}}
outputs: {out: flat.out}
boxes:
  hum: {box: tone, frequency: 1e3, rate: 48000}
  mix: {box: multiply}
  z: {box: delay, tokens: 5}
  sum: {box: add}
  low: {box: fir, taps: {lowpass: 4e3, count: 101}, up: 2, down: 3}
  hold: {box: iir, sections: {butterworth: 2e3, order: 2}}
  cut: {box: frame, size: 100, hop: 30}
  flat: {box: unframe}
connect: [hum -> mix.in1, mix -> z -> sum.in1, mix -> sum -> low -> hold -> cut -> flat]
)";
  const Samples input = ramp(60'000);
  Flowgraph graph = Flowgraph::parse(chain, {.changes = {"hum.frequency=2e3@777", "hum.amplitude=2@30001"}});
  const Samples whole = stream(graph, input, input.size(), true);
  CHECK(whole.size() == (40'000 - 70) / 30 * 100);
  for (const std::size_t block : {1, 7, 64, 500}) {
    graph.reset();
    CHECK(stream(graph, input, block) == whole);
  }
}

TEST_CASE("small blocks go through a chain that shares scratch memory, compiled or not, and its changes fall exactly") {
  constexpr const char* chain = R"(
inputs: {in: a.in}
outputs: {out: d.out}
boxes:
  a: {box: scale, by: 2}
  b: {box: offset, by: 1}
  sum: {box: fir, taps: [1, 1]}
  c: {box: scale, by: -1}
  d: {box: add}
connect: [a -> b -> sum -> c -> d, a -> d.in1]
)";
  const Samples input = ramp(30'000);
  Samples expected;
  const auto lifted = [](int n) { return n < 0 ? 0 : 2 * n + (n < 20'001 ? 1 : 5); };
  for (int n = 0; n < std::ssize(input); ++n) expected.push_back(static_cast<float>(2 * n - lifted(n) - lifted(n - 1)));
  for (const bool compile : {false, true}) {
    Flowgraph graph = Flowgraph::parse(chain, {.compile = compile, .changes = {"b.by=5@20001"}});
    for (const std::size_t block : {1, 64, 333}) {
      CHECK((stream(graph, input, block) == expected));
      CHECK(graph.wait().box("c").firings == 30'000);
      graph.reset();
    }
  }
}

TEST_CASE("a queue that must grow does so within the steps of the block that needs it") {
  Flowgraph graph = Flowgraph::parse(R"(
inputs: {in: split.in}
outputs: {out: join.out}
boxes:
  c: {box: counter, type: int}
  after: {box: above, level: 199999}
  first: {box: values, type: int, data: [1], count: 1}
  split: {box: branch_c}
  join: {box: merge_c}
connect: [c -> after -> split.c, split.out0 -> join.in0, split.out1 -> join.in1, first -> join.c]
)");
  for (int turn = 0; turn < 200; ++turn) REQUIRE(process(graph, ramp(1000)).empty());
  CHECK(process(graph, {7}) == Samples{7});
}

TEST_CASE("an output that is not pulled holds the input back, and loses nothing") {
  Flowgraph graph = gain_graph(1).build();
  auto in = graph.input<float>("in");
  auto out = graph.output<float>("out");
  int pushed = 0;
  for (std::size_t taken = 1; taken > 0; settle(graph)) {
    taken = in.push(ramp(64, static_cast<float>(pushed)));
    REQUIRE((pushed += static_cast<int>(taken)) < 1 << 22);
  }
  Samples result;
  for (; out.held() > 0; settle(graph)) append(out, result);
  CHECK(result == ramp(pushed));
}

TEST_CASE("a graph that has had enough abandons its input") {
  Flowgraph graph =
      GraphBuilder().add("cut", "head", {{"count", 3}}).input<float>("in", "cut").output("out", "cut").build();
  CHECK(process(graph, ramp(3)) == ramp(3));
  CHECK(graph.input<float>("in").abandoned());
  CHECK(graph.finished());
}

TEST_CASE("what was pushed before a stop goes through, and nothing is taken after it or after a close") {
  for (const bool workers : {false, true})
    for (const bool closes : {false, true}) {
      Flowgraph graph = gain_graph(1).build();
      auto in = graph.input<float>("in");
      auto out = graph.output<float>("out");
      if (workers) graph.start();
      else settle(graph);
      REQUIRE(in.push(ramp(50'000)) == 50'000);
      if (closes) in.close();
      else graph.stop();
      if (!workers) settle(graph);
      graph.wait();
      Samples result;
      append(out, result);
      CHECK((result == ramp(50'000)));
      CHECK(in.push(ramp(1)) == 0);
    }
}

TEST_CASE("what is pushed while a stop drains is reported") {
  Flowgraph graph = gain_graph(1).build();
  auto in = graph.input<float>("in");
  auto out = graph.output<float>("out");
  std::size_t before = 0;
  for (std::size_t taken = 1; taken > 0; before += taken) {
    settle(graph);
    taken = in.push(ramp(50'000));
  }
  graph.stop();
  settle(graph);
  Samples result;
  while (in.room() == 0) append(out, result), graph.step();
  REQUIRE(in.push(ramp(1)) == 1);
  while (!out.ended()) append(out, result), graph.step();
  CHECK(result.size() == before);
  CHECK(graph.wait().remarks() == std::vector<std::string>{"in: 1 token was pushed after the stop"});
}

TEST_CASE("a box that cannot start, and an input that nothing can feed, are errors at once") {
  Flowgraph writer = GraphBuilder().add("w", "write", {{"path", "/proc/none/a.f32"}}).input<float>("in", "w").build();
  CHECK_THROWS_WITH_AS(writer.prepare(), doctest::Contains("/proc/none/a.f32"), weir::RunError);
  CHECK_REFUSED(gain_graph(1).build().run(), "would wait for ever for its input in");
}

TEST_CASE("another thread may stop a graph while it is being started") {
  for (int run = 0; run < 50; ++run) {
    Flowgraph graph = GraphBuilder().add("x", "noise").add("end", "discard").connect("x", "end").build();
    const std::jthread hand([&] { graph.stop(); });
    CHECK(graph.run().stopped);
  }
}

TEST_CASE("a box may finish in the middle of a block") {
  Flowgraph graph = GraphBuilder().add<until_zero_box>("cut").input<float>("in", "cut").output("out", "cut").build();
  for (int turn = 0; turn < 3; ++turn) CHECK(process(graph, {1, 2}) == Samples{1, 2});
  CHECK(process(graph, {3, 0, 4}) == Samples{3});
  CHECK(graph.finished());
}

TEST_CASE("after stepping, another thread can feed a graph that is waited for") {
  Flowgraph graph = GraphBuilder().add("sink", "discard").input<float>("in", "sink").build();
  auto in = graph.input<float>("in");
  settle(graph);
  const std::jthread feeder([&] {
    for (std::size_t pushed = 0; pushed < 100; pushed += in.push(ramp(10)))
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    in.close();
  });
  CHECK(graph.wait().box("sink").firings == 100);
}

TEST_CASE("ports carry records, shapes and std::complex, and refuse other types") {
  Flowgraph hits = hits_graph();
  CHECK(hits.input<float>("in").push(Samples{1, 5, 2, 3}) == 4);
  settle(hits);
  Hit found[4];
  REQUIRE(hits.output<Hit>("out").pull(found) == 2);
  CHECK((found[1].at == 3 && found[1].height == 3));
  CHECK_REFUSED(hits.input<double>("in"), "the port in carries float, but the program asks for double");
  CHECK_REFUSED(hits.input<float>("out"), "has no input named out");

  using Z = std::complex<float>;
  Flowgraph stereo =
      GraphBuilder().add("turn", "scale", {{"by", Z(0, -1)}}).input<Z[2]>("in", "turn").output("out", "turn").build();
  CHECK(stereo.input<Z>("in").push(std::vector<Z>{1, 2, 3}) == 2);
  settle(stereo);
  std::array<Z, 2> frames[2];
  REQUIRE(stereo.output<std::array<Z, 2>>("out").pull(frames) == 1);
  CHECK(frames[0][1] == Z(0, -2));
}

TEST_CASE("a box's exception ends the run, and reset starts it afresh with the same ports") {
  Flowgraph graph = hits_graph();
  auto in = graph.input<float>("in");
  CHECK(in.push(Samples{-1}) == 1);
  settle(graph);
  CHECK(graph.finished());
  CHECK_THROWS_WITH_AS(graph.wait(), "find: a negative height", weir::RunError);
  graph.reset();
  CHECK(in.push(Samples{9}) == 1);
  settle(graph);
  CHECK(graph.output<Hit>("out").held() == 1);
}

TEST_CASE("the builder has a file's diagnostics, and its text stays text") {
  CHECK_REFUSED(GraphBuilder("mine").add("a", "scael").build(), "mine:2:");
  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / std::to_string(getpid()).append("\"}, $(x) #.f32");
  GraphBuilder()
      .add("x", "values", {{"data", ramp(5)}})
      .add("save", "write", {{"path", path.string()}})
      .connect("x", "save")
      .build()
      .run();
  CHECK(std::filesystem::file_size(path) == 20);
  std::filesystem::remove(path);
}

TEST_CASE("two graphs run side by side, and leave the caller's rounding, denormals and signals alone") {
  Flowgraph third = gain_graph(1.0 / 3).build(), twice = gain_graph(2).build();
  const Samples nearest = process(third, ramp(64));
  const auto handler = std::signal(SIGINT, SIG_DFL);
  std::fesetround(FE_UPWARD);
  CHECK(process(third, ramp(64)) == nearest);
  CHECK(stream(twice, ramp(2), 1, true) == Samples{0, 2});
  const volatile float tiny = 1e-40F, one = 1;
  CHECK(one + tiny > 1);
  std::fesetround(FE_TONEAREST);
  CHECK((std::signal(SIGINT, handler) == SIG_DFL));
}

}  // namespace
