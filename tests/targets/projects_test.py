"""weir build: projects, libraries, budgets, and what a lone board says when it fails."""

import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
from command_case import ROOT, CommandCase
from emulators import make_project, run_image

M4 = ("--target", "cortex-m4", "-o", "out")
SWITCH = ROOT / "tests/bench/boards/switch.yaml"

HEADER = """
#include <cmath>
#include <weir/box.hpp>
#include "shared/gain.h"

struct hit {
  int at;
  float size;
  WEIR_FIELDS(at, size);
};

struct find : weir::Box {
  Input<float> in;
  Output<hit, dynamic> out;
  Constants<float> limits;
  struct { int every; } pace = {};
  WEIR_MEMBERS(in, out, limits, pace);
  void Configure(Setup& setup) { *setup.fill(limits, 1) = 1.5F; pace.every = 2; }
  void Apply() {
    int n = 0;
    for (int g = 0; g < granularity; ++g)
      if (in[g] > limits[0]) out[n++] = {pace.every * static_cast<int>(position() + g), gain() * std::exp(in[g] - 2)};
    produce(out, n);
  }
};
WEIR_BOX(find);

struct score : weir::Box {
  Input<hit> in;
  Output<int> out;
  WEIR_MEMBERS(in, out);
  int Each(hit x) const { return x.at + static_cast<int>(x.size); }
};
WEIR_BOX(score);

struct hoard : weir::Box {
  Input<float> in;
  float* kept = nullptr;
  WEIR_MEMBERS(in, kept);
  void Apply() {}
};
WEIR_BOX(hoard);
"""


class Projects(CommandCase):
    def with_own_boxes(self, text: str) -> str:
        Path("my boxes").mkdir()
        Path("include/shared").mkdir(parents=True)
        Path("my boxes/mine.hpp").write_text(HEADER)
        Path("include/shared/gain.h").write_text("float gain();\n")
        Path("my boxes/gain.cpp").write_text("float gain() { return 100; }\n")
        Path("graph.yaml").write_text("use: [{header: my boxes/mine.hpp, sources: [my boxes/gain.cpp], include: [include]}]\n" + text)
        return "graph.yaml"

    def failure_on_a_board(self, graph: str, *options: str) -> tuple[int, str]:
        self.weir("build", graph, *M4, *options)
        done = run_image("cortex-m4", "out/graph.elf")
        return done.returncode, done.stderr.decode()

    def test_a_project_builds_by_itself_with_a_users_boxes(self) -> None:
        graph = self.with_own_boxes("boxes: {float: {box: values, data: [1, 2, 1, 3]}, größe: {box: find}, int: {box: score},"
                                    " main: {box: print}}\nconnect: [float -> größe -> int -> main]\n")
        kinds = ("cortex-m4", "hexagon")
        for kind in kinds:
            self.weir("build", graph, "--target", kind, "-o", "made")
            shutil.move("made", kind)
        shutil.rmtree("my boxes")
        shutil.rmtree("include")
        for kind in kinds:
            with self.subTest(kind):
                text = Path(kind, "CMakeLists.txt").read_text() + Path(kind, "graph.cpp").read_text()
                self.assertNotRegex(text, r"(?<!})" + re.escape(f"{ROOT}/"))  # A checkout may be at /weir.
                make_project(kind)
                for image in ("graph.elf", "build/graph.elf"):
                    self.assertEqual(run_image(kind, f"{kind}/{image}").stdout.split(), [b"102", b"277"])

    def test_the_firmware_example(self) -> None:
        shutil.copytree(ROOT / "docs/examples/firmware", "firmware")
        self.weir("build", "firmware/meter.yaml", "--target", "cortex-m4", "--library", "-o", "firmware/meter")
        make_project("firmware")
        done = run_image("cortex-m4", "firmware/build/firmware")
        self.assertEqual(done.stdout.decode().splitlines(), ["peak at 500 Hz"] * 2 + ["peak at 1500 Hz"] * 2 + ["0 samples lost"])
        self.assertEqual(done.returncode, 0)

    def test_a_library_has_typed_ports_and_counts_overruns(self) -> None:
        graph = self.with_own_boxes("inputs: {step: {to: seek, type: float, rate: 1000}}\noutputs: {hits: seek}\n"
                                    "boxes: {seek: {box: find}}\n")
        self.weir("build", graph, "--target", "host", "--library", "--latency", "100s", "-o", "out")
        port = re.findall(r"Inlet<float> (\w+);", Path("out/graph.hpp").read_text())[0]
        Path("main.cpp").write_text(f"""#include <cstdio>
            #include "graph.hpp"
            float samples[100007] = {{0, 2}};
            int main() {{
              auto& graph = graph_graph::graph;
              graph.start();
              const int taken = graph.{port}.push(samples, 100007);
              while (graph.step()) {{}}
              hit found[2];
              const int count = graph.hits.pull(found, 2);
              std::printf("%d %lld %d %d %g", taken, graph.{port}.overruns(), count, found[0].at, found[0].size);
            }}""")
        Path("CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.20)\nproject(own CXX)\nadd_subdirectory(out)\n"
                                          "add_executable(own main.cpp)\ntarget_link_libraries(own graph)\n")
        make_project(".")
        self.assertEqual(subprocess.check_output("build/own", text=True), "100000 7 1 2 100")

    def test_ports_of_a_program_are_its_standard_streams(self) -> None:
        Path("graph.yaml").write_text("inputs: {x: {to: a, type: int}}\noutputs: {y: a}\nboxes: {a: {box: scale, by: 3}}\n")
        self.weir("build", "graph.yaml", *M4)
        x = np.arange(1000, dtype="<i4")
        self.assertEqual(run_image("cortex-m4", "out/graph.elf", x.tobytes()).stdout, (3 * x).tobytes())

    def test_the_report_is_true_and_nothing_links_malloc(self) -> None:
        report = self.weir("build", SWITCH, *M4).stdout
        text, data, zeros = map(int, subprocess.check_output(["arm-none-eabi-size", "out/switch_.elf"]).split()[6:9])
        self.assertIn(f"flash: {text + data} bytes\nRAM: {data + zeros} bytes", report)
        self.assertIn("the queue to join.in1", report)
        self.assertNotIn(b"malloc", subprocess.check_output(["arm-none-eabi-nm", "out/switch_.elf"]))

    def test_branch_and_merge_fit_a_small_microcontroller(self) -> None:
        for options in ([], ["--library"]):
            report = self.weir("build", SWITCH, *M4, *options).stdout
            self.assertLessEqual(int(re.findall(r"flash: (\d+)", report)[0]), 8192, options)
            self.assertLessEqual(int(re.findall(r"(\d+) beyond them", report)[0]), 1024, options)
            shutil.rmtree("out")

    def test_a_table_is_looped_without_the_c_library(self) -> None:
        graph = self.graph("x: {box: values, data: [1, 2, 3], count: 1000}, out: {box: write, path: y.f32}", "x -> out")
        self.assertEqual(self.failure_on_a_board(graph), (0, ""))
        self.assertEqual(np.fromfile("y.f32", "<f4").tolist(), [1 + k % 3 for k in range(1000)])
        self.assertNotRegex(subprocess.check_output(["arm-none-eabi-nm", "out/graph.elf"], text=True), "divmod|memcpy|strlen")

    def test_memory_is_a_budget(self) -> None:
        graph = self.graph("x: {box: tone, frequency: 5, rate: 100, count: 640}, f: {box: fir, taps: [1, 2, 3]}, "
                           "cut: {box: frame, size: 64}, bins: {box: rfft}, out: {box: write, path: y.cf32}", "x -> f -> cut -> bins -> out")

        def ram(*options: str) -> tuple[int, bytes]:
            used = int(re.findall(r"RAM: (\d+)", self.weir("build", graph, *M4, *options).stdout)[0])
            self.assertEqual(run_image("cortex-m4", "out/graph.elf").returncode, 0)
            return used, Path("y.cf32").read_bytes()

        def limit(size: int) -> tuple[str, str]:
            Path("map.yaml").write_text(f"targets: {{mcu: {{kind: cortex-m4, memory: {size}}}}}\n")
            return "--map", "map.yaml"

        refusal = self.weir("build", graph, *M4, *limit(1000), status=2).stderr
        self.assertRegex(refusal, r"memory limit of 1000; the largest: .*x\.table \(\d+ bytes\)")
        least = int(re.findall(r"need (\d+) bytes", refusal)[0])
        (free, answer), (tight, same) = ram(), ram(*limit(least))
        self.assertLessEqual(tight, min(least, free - 1))
        self.assertEqual(same, answer)

    def test_a_full_queue_names_the_capacity_to_raise(self) -> None:
        graph = self.graph("x: {box: counter, count: 600}, c: {box: above, level: 299}, d: {box: below, level: 300}, split: {box: branch_c},"
                           "join: {box: merge_c}, out: {box: print}, y: {box: counter, count: 600}",
                           "x -> split, x -> c -> split.c, y -> d -> join.c, split.out0 -> join.in0, split.out1 -> join.in1, join -> out")
        status, said = self.failure_on_a_board(graph)
        self.assertEqual(status, 1)
        self.assertRegex(said, r"the queue to join\.in0 is full at \d+ tokens; raise it under queues:")
        Path("map.yaml").write_text("queues: {join.in0: 400}\n")
        self.assertEqual(self.failure_on_a_board(graph, "--map", "map.yaml"), (0, ""))

    def test_what_a_delay_adds_needs_no_room_at_the_end(self) -> None:
        for fed, most_echoes in (("mix", 4), ("x", 1)):
            with self.subTest(fed):
                graph = self.graph("x: {box: values, data: [1], count: 200}, z: {box: delay, tokens: 40}, a: {box: offset, by: 0},"
                                   "b: {box: scale, by: 1}, mix: {box: add}, out: {box: write, path: y.f32}",
                                   f"x -> mix -> out, {fed} -> z -> a -> b -> mix.in1")
                self.assertEqual(self.failure_on_a_board(graph), (0, ""))
                self.assertEqual(np.fromfile("y.f32", "<f4").tolist(), [1 + min(k // 40, most_echoes) for k in range(200)])

    def test_a_deadlock_is_told(self) -> None:
        graph = self.graph("x: {box: values, data: [1]}, c: {box: values, data: [1], type: int}, join: {box: merge_c}, out: {box: print}",
                           "x -> join.in0, join -> join.in1, c -> join.c, join -> out")
        status, said = self.failure_on_a_board(graph)
        self.assertEqual(status, 1)
        self.assertIn("deadlock: join waits on join.in1", said)

    def test_leftovers_and_missing_files_are_told(self) -> None:
        np.arange(7, dtype="<i2").tofile("x.i16")
        graph = self.graph("x: {box: read, path: x.i16}, big: {box: scale, by: 32768}, cut: {box: frame, size: 3}, out: {box: print}",
                           "x -> big -> cut -> out")
        self.assertEqual(self.failure_on_a_board(graph), (0, "cut.in: 1 left over, too few for a firing\n"))
        self.assertEqual(run_image("cortex-m4", "out/graph.elf").stdout, b"0 1 2\n3 4 5\n")
        os.remove("x.i16")
        done = run_image("cortex-m4", "out/graph.elf")
        self.assertEqual((done.returncode, done.stderr), (1, b"x: cannot open x.i16\n"))

    def test_refusals(self) -> None:
        def refusal(*arguments: object) -> str:
            return self.weir(*arguments, status=2).stderr

        self.assertIn("did you mean cortex-m4", refusal("build", SWITCH, "--target", "cortex_m4", "-o", "out").replace("'", ""))
        self.assertIn("--target", refusal("build", SWITCH, "-o", "out"))
        with mock.patch.dict(os.environ, PATH="/nowhere"):
            self.assertIn("apt install gcc-arm-none-eabi", refusal("build", SWITCH, *M4))
        sound = self.graph("x: {box: tone, frequency: 1, rate: 8000}, out: {box: write, path: y.wav}", "x -> out")
        self.assertIn("out needs the host", refusal("build", sound, *M4))
        self.assertIn("inputs: and outputs:", refusal("build", sound, *M4, "--library"))
        own = self.with_own_boxes("boxes: {x: {box: values, data: [1]}, h: {box: hoard}}\nconnect: [x -> h]\n")
        self.assertIn("h cannot run on hexagon: its member kept", refusal("check", own, "--target", "hexagon"))
        self.assertFalse(Path("out").exists())

    def test_a_users_own_files_are_left_alone(self) -> None:
        Path("out").mkdir()
        Path("out/CMakeLists.txt").write_text("project(mine)\n")
        self.assertIn("left alone", self.weir("build", SWITCH, *M4, status=2).stderr)
        self.assertEqual(os.listdir("out"), ["CMakeLists.txt"])


unittest.main()
