"""Libraries in a firmware that is built strictly: users' own boxes, stopping, and failing."""

import shutil
import subprocess
import unittest
from pathlib import Path

from command_case import ROOT, CommandCase
from emulators import run_image

BOXES = """
#include <utility>
#include <weir/box.hpp>

struct span_sum : weir::Box {
  Input<int> in{{.rate = 2, .history = 1}};
  Output<int> out;
  Param<int, live> gain{1};
  WEIR_MEMBERS(in, out, gain);
  void Update() { if (gain < 0) fail("the gain is negative"); }
  void Apply() {
    const auto [rate, history] = std::make_pair(in.rate, in.history);
    for (int g = 0; g < granularity; ++g) out[g] = gain * (in[g * rate - history] + in[g * rate + 1]);
  }
};
WEIR_BOX(span_sum);
"""

PORTS = "inputs: {x: {to: a, type: int}}\noutputs: {y: b}\nconnect: [a -> b]\n"
GRAPHS = {
    "fixed": "boxes: {a: {box: offset, by: 1}, b: {box: delay, initial: [0]}}",
    "gated": "boxes: {a: {box: offset, by: 1}, b: {box: skip, count: 1}}",
    "own": "use: [boxes.hpp]\nboxes: {a: {box: offset, by: 1}, b: {box: span_sum}}",
}

MAIN = """
#include <cstdio>
#include "fixed.hpp"
#include "gated.hpp"
#include "own.hpp"

void on_timer() {}

template <class Graph> void drain(Graph& graph, int pushed) {
  int count = 0, last = 0;
  for (bool moved = true; moved;)
    for (moved = graph.step(); graph.y.pull(last); moved = true) ++count;
  std::printf("%d %d %d %d %d\\n", pushed, count, last, graph.finished(), graph.failed());
}

/// Fills every ring and queue, since nothing is pulled.
template <class Graph> int fill(Graph& graph) {
  graph.start([](const char* text) { std::fputs(text, stderr); });
  graph.step();
  int pushed = 0;
  do
    while (graph.x.room() > 0) graph.x.push(pushed++);
  while (graph.step());
  return pushed;
}

template <class Graph> void stop_when_full(Graph& graph) {
  const int pushed = fill(graph);
  graph.stop();
  graph.step();
  graph.step();
  drain(graph, pushed);
  graph.x.push(0);
  std::printf("%d\\n", static_cast<int>(graph.x.overruns()));
}

int main() {
  stop_when_full(fixed_graph::graph);
  stop_when_full(gated_graph::graph);
  const int pushed = fill(own_graph::graph);
  drain(own_graph::graph, pushed);
  own_graph::parameters::b_gain.set(-1);
  drain(own_graph::graph, 0);
}
"""


class Firmware(CommandCase):
    def test_a_stop_drains_what_was_pushed_and_a_failure_ends_the_run(self):
        shutil.copytree(ROOT / "docs/examples/firmware", ".", dirs_exist_ok=True)
        Path("boxes.hpp").write_text(BOXES)
        Path("main.cpp").write_text(MAIN)
        lists = Path("CMakeLists.txt").read_text().replace("meter", "fixed").replace("=rdimon.specs", "=rdimon.specs --specs=nano.specs")
        for name, boxes in GRAPHS.items():
            Path(f"{name}.yaml").write_text(PORTS + boxes)
            self.weir("build", f"{name}.yaml", "--target", "cortex-m4", "--library", "-o", name)
            if name != "fixed":
                lists += f"add_subdirectory({name})\ntarget_link_libraries(firmware PRIVATE {name})\n"
        Path("CMakeLists.txt").write_text(lists.replace("add_subdirectory", "add_compile_options(-Wall -Wextra -Werror)\nadd_subdirectory", 1))
        for command in (["-B", "build", "-G", "Unix Makefiles"], ["--build", "build"]):
            made = subprocess.run(["cmake", *command], capture_output=True, text=True)
            self.assertEqual(made.returncode, 0, made.stderr)
        done = run_image("cortex-m4", "build/firmware")
        self.assertEqual(done.stderr, b"b: the gain is negative\n")
        fixed, late, gated, later, own, failed = ([*map(int, line.split())] for line in done.stdout.splitlines())
        self.assertEqual(fixed[1:], [fixed[0] + 1, fixed[0], 1, 0])
        self.assertEqual(gated[1:], [gated[0] - 1, gated[0], 1, 0])
        self.assertEqual(late + later, [1, 1])
        pairs = own[0] // 2
        self.assertEqual(own[1:], [pairs, 4 * pairs - 2, 0, 0])
        self.assertEqual(failed[3:], [1, 1])


unittest.main()
