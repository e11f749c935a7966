// Reductions, and switches whose control is constant.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <random>

#include "graphs/graph.hpp"
#include "tests/matrix/running.hpp"

namespace {

using namespace weir;
using namespace weir::running;

/// Not associative, so its result shows the tree.
struct bracket : Box {
  Input<int> left, right;
  Output<int> out;
  Param<int> base{10};
  WEIR_MEMBERS(left, right, out, base);
  int Each(int a, int b) const { return base * a + b; }
};
WEIR_BOX(bracket);

/// Hides a constant from the planner.
struct veil : Box {
  Input<int> in;
  Output<int> out;
  WEIR_MEMBERS(in, out);
  int Each(int x) const { return x; }
};
WEIR_BOX(veil);

const Options with_boxes{.boxes = {&kind_of<bracket_box>, &kind_of<veil_box>}, .threads = 1};

std::vector<int> reduced(int count, const std::string& op) {
  return output_of<int>(fmt::format(R"(
outputs: {{out: total.out}}
boxes:
  x: {{box: values, type: int, data: [$index + 1], copies: {}}}
  total: {{box: reduce, op: {}}}
connect: [x* -> total.in*]
)",
                                    count, op),
                        with_boxes);
}

/// `name:kind` for each box.
std::string boxes_of(const Flowgraph& graph) {
  std::string names;
  for (const GraphNode& node : graph.model().nodes)
    if (node.kind != nullptr) names += fmt::format("{}:{} ", node.name, node.kind->name);
  return names;
}

constexpr const char* two_legs = R"(
params: {mode: 0, count: endless}
outputs: {out: join.out}
boxes:
  x: {box: values, type: int, data: [1, 2, 3]}
  c: {box: values, type: int, data: [$mode], count: $count}
  not: {box: logical_not}
  split: {box: branch_c}
  twice: {box: scale, by: 2}
  late: {box: delay, initial: [7]}
  join: {box: merge_c}
connect: [x -> split, c -> not -> split.c, not -> join.c, split.out0 -> twice -> join.in0, split.out1 -> late -> join.in1]
)";

/// A random graph without cycles, in which each control goes through a box of the kind `$screen`.
std::string random_switches(int seed) {
  std::mt19937 random(seed);
  std::string boxes, connect;
  std::vector<std::string> streams;
  std::vector<int> readers;
  int made = 0;
  const auto add = [&](const std::string& box) {
    boxes += fmt::format("  b{}: {{box: {}}}\n", made, box);
    return fmt::format("b{}", made++);
  };
  const auto offer = [&](const std::string& port) {
    streams.push_back(port);
    readers.push_back(0);
  };
  const auto feed = [&](const std::string& port) {
    const std::size_t from = streams.size() - 1 - random() % std::min<std::size_t>(streams.size(), 4);
    connect += fmt::format("  - {} -> {}\n", streams[from], port);
    ++readers[from];
  };
  for (int i = 0; i < 2; ++i) offer(add(fmt::format("counter, type: int, start: {}, count: {}", 100 * i, 20 + 9 * i)));
  for (int left = 2 + static_cast<int>(random() % 7); left > 0; --left) {
    const char* kinds[] = {"branch_c",         "merge_c",          "valve",         "add",
                           "offset, by: 1000", "delay, tokens: 2", "keep, every: 2"};
    const std::size_t kind = random() % 10 % 7;
    const std::string box = add(kinds[kind]);
    feed(box);
    if (kind == 1 || kind == 3) feed(box + ".in1");
    offer(box);
    if (kind == 0) offer(box + ".out1");
    if (kind > 2) continue;
    const char* data[] = {"0", "1", "0", "5", "0, 1, 1"};
    const std::string control = add(fmt::format("values, type: int, data: [{}], count: {}", data[random() % 5],
                                                random() % 3 == 0 ? "15" : "endless"));
    connect += fmt::format("  - {} -> {} -> {}.c\n", control, add("$screen"), box);
  }
  feed(add("pass"));
  const std::string last = fmt::format("b{}", made - 1);
  for (std::size_t i = 0; i < streams.size(); ++i)
    if (readers[i] == 0) connect += fmt::format("  - {} -> {}\n", streams[i], add("discard"));
  return fmt::format("params: {{screen: }}\noutputs: {{out: {}.out}}\nboxes:\n{}connect:\n{}", last, boxes, connect);
}

}  // namespace

TEST_CASE("reduce pairs neighbours, round after round") {
  CHECK(reduced(1, "bracket") == std::vector{1});
  CHECK(reduced(3, "bracket") == std::vector{123});
  CHECK(reduced(5, "bracket") == std::vector{10 * (10 * 12 + 34) + 5});
  CHECK(reduced(4, "{box: bracket, base: 100}") == std::vector{100 * 102 + 304});
  CHECK(reduced(1000, "add") == std::vector{500500});
  CHECK(reduced(7, "{box: reduce, op: maximum}") == std::vector{7});
}

TEST_CASE("an operator that cannot reduce is named") {
  CHECK_THROWS_WITH(reduced(2, "abs"), doctest::Contains("total.op must have two inputs and one output, not 1 and 1"));
  CHECK_THROWS_WITH(reduced(2, "maximun"), doctest::Contains("did you mean maximum?"));
  CHECK_THROWS_WITH(reduced(1, "ad"), doctest::Contains("did you mean add?"));
  CHECK_THROWS_WITH(reduced(1, "abs"), doctest::Contains("must have two inputs and one output"));
  CHECK(reduced(1, "{box: reduce, op: maximum}") == std::vector{1});
  CHECK_THROWS_WITH(reduced(2, "{box: reduce}"), doctest::Contains("total/op0 (reduce) needs the parameter op"));
}

TEST_CASE("a constant switch goes, with its dead leg and its control") {
  const auto check = [](const std::string& mode, const std::string& count, const std::string& boxes,
                        const std::vector<int>& expected) {
    Flowgraph graph =
        Flowgraph::parse(two_legs, {.arguments = {{"mode", mode}, {"count", count}},
                                    .mapping_text = "place: {late: host.1, twice: host.0}\nqueues: {join.in1: 64}"});
    CHECK(boxes_of(graph) == boxes);
    CHECK(through<int>(graph) == expected);
  };
  check("1", "endless", "x:values split:pass twice:scale join:pass ", {2, 4, 6});
  check("0", "endless", "x:values split:pass late:delay join:pass ", {7, 1, 2, 3});
  check("1", "2", "x:values c:values not:logical_not split:pass_c twice:scale join:pass_c ", {2, 4});
}

TEST_CASE("a switch stays if its dead leg ends in a sink, or if its control may change") {
  const std::string start = R"(
outputs: {out: split.out1}
boxes:
  x: {box: values, type: int, data: [1, 2, 3]}
  c: {box: values, type: int, data: [0], count: endless}
  split: {box: branch_c}
  drop: {box: discard}
)";
  Flowgraph starved = Flowgraph::parse(start + "connect: [x -> split -> drop, c -> split.c]");
  CHECK(boxes_of(starved) == "x:values c:values split:branch_c drop:discard ");
  CHECK(through<int>(starved).empty());
  const Flowgraph live =
      Flowgraph::parse(start + "  o: {box: offset, by: 1}\nconnect: [x -> split -> drop, c -> o -> split.c]");
  CHECK(boxes_of(live).find("split:branch_c") != std::string::npos);
}

TEST_CASE("random switches give the same tokens whether or not their controls are known") {
  int specialised = 0;
  for (int seed = 0; seed < 400; ++seed) {
    const std::string text = random_switches(seed);
    CAPTURE(text);
    Options hidden = with_boxes, known = with_boxes;
    hidden.arguments = {{"screen", "veil"}};
    known.arguments = {{"screen", "pass"}};
    std::optional<Flowgraph> general;
    try {
      general = Flowgraph::parse(text, hidden);
    } catch (const GraphError&) {
      continue;  // Its fixed rates do not balance.
    }
    Flowgraph special = Flowgraph::parse(text, known);
    specialised += static_cast<int>(special.model().nodes.size() < general->model().nodes.size());
    CHECK(through<int>(special) == through<int>(*general));
  }
  CHECK(specialised > 150);
}
