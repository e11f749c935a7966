#include <filesystem>

#include "tests/graphs/loading.hpp"

using namespace weir;
using namespace weir::test;

namespace {

constexpr const char* small = "boxes:\n  x: {box: values, data: [1]}\n  end: {box: discard}\nconnect:\n  - x -> end\n";

std::string two_files(const std::string& first, const std::string& second) {
  return "boxes: {x: {box: knobs}, a: {box: odd, " + first + "}, b: {box: odd, " + second +
         "}, end: {box: discard}}\nconnect: x -> a -> b -> end";
}

std::string repeated(const std::string& text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

Graph mapped_graph() {
  const ScratchFolder folder;
  save("pair.yaml", "inputs: {in: a}\noutputs: {out: b}\nboxes: {a: {box: abs}, b: {box: abs}}\nconnect: a -> b");
  return load(
      "use: pair.yaml\nboxes: {x: {box: knobs}, band: {box: pair, copies: 2}, bandpass: {box: add}, end: {box: "
      "discard}}\nconnect: [x -> band* -> bandpass.in*, bandpass -> end]");
}

}  // namespace

TEST_CASE("an error shows its line, with the caret under the right letter") {
  CHECK_THROWS_WITH(load("\xEF\xBB\xBF"
                         "boxes: {été: {box: scael}}\r\n"),
                    "graph.yaml:1:20: error: été is of an unknown kind of box, 'scael'\n"
                    "    1 | boxes: {été: {box: scael}}\n"
                    "      |                    ^\n"
                    "  help: did you mean scale?");
}

TEST_CASE("files as people save them") {
  const Graph graph = load(
      "\xEF\xBB\xBF---\r\nboxes:\r\n  entrée: {box:\tvalues, data: [1]}\t# note\r\n  null: {box: "
      "discard}\r\nconnect:\r\n  - entrée\t->null\r\n");
  CHECK(feed(graph, "null.in") == "entrée.out");
  CHECK_SAYS(refusal("boxes:\n\tx: {box: knobs}\n"), "indented with a tab");
  CHECK_SAYS(refusal("boxes:\n  x: {box: knobs\nconnect: []\n"), "graph.yaml:2:6: error: this bracket is still open");
  CHECK_SAYS(refusal("boxes:\n  x:\n    box:\n\nconnect: []\n"), "graph.yaml:3:5: error");
  CHECK_SAYS(refusal(""), "no boxes");
  CHECK_SAYS(refusal(","), "not valid YAML");
  CHECK_SAYS(refusal("{a: 1}, b"), "not valid YAML");
  CHECK_SAYS(refusal("```yaml\n" + std::string(small) + "```\n"), "Markdown fence");
  CHECK_THROWS_WITH(load("boxes:\n  x: {box:\u00A0knobs}"), doctest::Contains("no-break space"));
  CHECK_SAYS(refusal("- a\n"), "must be a map");
  CHECK_SAYS(refusal(std::string(small) + "conect: []"), "did you mean connect?");
  CHECK_SAYS(refusal(std::string(small) + "boxes: {}"), "graph.yaml:6:1: error: 'boxes' is given twice");
  CHECK_SAYS(refusal(std::string(small) + "---\n" + small), "second YAML document");
}

TEST_CASE("anchors and merges") {
  const Graph graph = load(
      "boxes:\n  a: &k {box: knobs, count: 1, big: 2}\n  b: {count: 3, <<: *k}\n  end: {box: "
      "discard, copies: 2}\nconnect: [a -> end0, b -> end1]");
  CHECK(parameter<int>(node(graph, "b"), "count") == 3);
  CHECK(parameter<int64>(node(graph, "b"), "big") == 2);
  CHECK_SAYS(refusal("params: {a: &a [*a]}"), "inside its own anchor");
}

TEST_CASE("limits") {
  std::string laughs = "params:\n  a0: &a0 [1, 1]\n";
  for (int i = 1; i < 60; ++i) {
    const std::string before = "*a" + std::to_string(i - 1);
    laughs.append("  a").append(std::to_string(i)).append(": &a").append(std::to_string(i));
    laughs.append(" [").append(before).append(", ").append(before).append("]\n");
  }
  CHECK_SAYS(refusal(laughs), "aliases expand");
  CHECK_SAYS(refusal("a: " + std::string(1000000, '[')), "nested more than 64");
  CHECK_SAYS(refusal(repeated("- ", 100000) + "a"), "nested more than 64");
  CHECK_SAYS(refusal(std::string(17 << 20, ' ')), "16 MiB");
  CHECK_SAYS(refusal([] { load_graph("/dev/zero", catalogue(), {}); }), "16 MiB");

  const ScratchFolder folder;
  save("many.yaml", "boxes: {p: {box: placeholder, copies: 65536}}");
  CHECK_SAYS(refusal("use: many.yaml\nboxes: {m: {box: many, copies: 65536}}"), "limit of 250000 boxes");
}

TEST_CASE("a cycle of 20,000 boxes needs no deep recursion") {
  std::string boxes = "boxes: {x: {box: knobs}, mix: {box: add}, s: {box: abs, copies: 20000}}\n";
  std::string chain = "connect: [x -> mix, mix";
  for (int i = 19999; i >= 0; --i) chain += " -> s" + std::to_string(i);
  CHECK(feed(load(boxes + chain + " -> mix.in1]"), "mix.in1") == "s0.out");
}

TEST_CASE("no output is an input or another output") {
  const ScratchFolder folder;
  save("a", "1");
  save("t.csv", "1");
  std::filesystem::create_symlink("a", "soft");
  std::filesystem::create_hard_link("a", "hard");
  std::filesystem::create_symlink("new", "dangling");
  for (const std::string name : {"a", "./a", "soft", "hard"}) {
    CHECK_SAYS(refusal(two_files("reads: a", "writes: " + name)), "b would overwrite");
    CHECK_SAYS(refusal(two_files("writes: " + name, "reads: a")), "a would overwrite");
  }
  CHECK_SAYS(refusal(two_files("writes: new", "writes: dangling")), "which a writes too");
  CHECK_SAYS(refusal(two_files("taps: {file: t.csv}", "writes: t.csv")), "which a.taps reads");
  save("graph.yaml", "");
  CHECK_SAYS(refusal(two_files("reads: a", "writes: graph.yaml")), "which the graph reads");
  CHECK(refusal(two_files("writes: /dev/null", "writes: /dev/null")) == "accepted");
  CHECK(refusal(two_files("writes: '-'", "writes: '-'")) == "accepted");
  CHECK(refusal(two_files("reads: a", "reads: a, writes: b")) == "accepted");
}

TEST_CASE("a mapping") {
  const Graph graph = mapped_graph();
  const Mapping mapping = load_mapping_text(R"(targets:
  mcu: {kind: cortex-m4, serial: /dev/ttyACM0, memory: 96KiB}
  host: {threads: 2}
place: {band1/b: host.1, band*: mcu, end: host}
queues: {bandpass.in1: 4096}
latency: 5 ms
)",
                                            "map.yaml", graph);
  CHECK(mapping.targets[0].threads == 2);
  CHECK(mapping.targets[1].memory == 96 * 1024);
  CHECK(mapping.targets[1].serial == "/dev/ttyACM0");
  std::string placed;
  for (const Placement& each : mapping.place)
    placed += graph.nodes[each.node].name + "@" + mapping.targets[each.target].name + std::to_string(each.thread) + " ";
  CHECK(placed == "band0/a@mcu-1 band0/b@mcu-1 band1/a@mcu-1 band1/b@host1 end@host-1 ");
  CHECK(graph.input_name(mapping.queues.at(0).input) == "bandpass.in1");
  CHECK(mapping.queues[0].tokens == 4096);
  CHECK(*mapping.latency == doctest::Approx(0.005));
  CHECK(load_mapping_text("", "map.yaml", graph).targets.size() == 1);
}

TEST_CASE("wrong mappings") {
  const Graph graph = mapped_graph();
  const auto said = [&](const char* text) { return refusal([&] { load_mapping_text(text, "map.yaml", graph); }); };
  CHECK_SAYS(said("plcae: {}"), "did you mean place?");
  CHECK_SAYS(said("place: {edn: host}"), "map.yaml:1:9: error: the graph has no box 'edn'  help: did you mean end?");
  CHECK_SAYS(said("place: {band: host}"), "did you mean band*?");
  CHECK_SAYS(said("place: {end: dsp}"), "not in targets");
  CHECK_SAYS(said("place: {end: host.x}"), "no such thread");
  CHECK_SAYS(said("targets: {host: {threads: 2}}\nplace: {end: host.2}"), "host.0 to host.1");
  CHECK_SAYS(said("targets: {host: {threads: 0}}"), "host.threads");
  CHECK_SAYS(said("targets: {dsp: {}}"), "needs a kind");
  CHECK_SAYS(said("targets: {dsp: {kind: hexagone}}"), "did you mean hexagon?");
  CHECK_SAYS(said("queues: {bandpass.out: 1}"), "not an input");
  CHECK_SAYS(said("targets: {pi: {kind: linux-arm64, ssh: -v}}"), "as an option");
  CHECK_SAYS(said("latency: 5"), "5 ms");
}
