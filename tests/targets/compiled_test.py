"""--compile gives the bytes of an ordinary run, whatever it fuses."""

import json
import unittest
from pathlib import Path

import numpy as np
from command_case import CommandCase

HEADER = """
#include <complex>
#include <weir/box.hpp>

namespace {
struct leaky : weir::Box {
  Input<float> in;
  Output<float> out;
  WEIR_MEMBERS(in, out);
  float total = 0;
  float Each(float x) { return total = 0.5F * total + x; }
};
WEIR_BOX(leaky);
}

struct twin : weir::Box {
  Input<float> in;
  Output<std::complex<float>> out;
  WEIR_MEMBERS(in, out);
  std::complex<float> Each(float x) const { return {x, -2 * x}; }
};
WEIR_BOX(twin);

struct picky : weir::Box {
  Input<float> in;
  Output<float> out;
  WEIR_MEMBERS(in, out);
  float Each(float x) const {
    if (x > 1.99F) fail("too large");
    return x;
  }
};
WEIR_BOX(picky);
"""

BOXES = {"a": "scale, by: 0.3", "b": "offset, by: 0.1", "c": "scale, by: -0.4", "d": "scale, by: 0.2", "mix": "add", "sum": "add",
         "z1": "delay, tokens: 1", "z2": "delay, tokens: 2", "z12": "delay, tokens: 12", "z99": "delay, tokens: 99",
         "seed": "delay, initial: [1, 2]", "leaky": "leaky", "again": "leaky", "seeds": "delay, initial: [1, 2, 3]", "twin": "twin", "size": "abs", "times": "multiply", "picky": "picky",
         "cut": "frame, size: 3", "dull": "fir, taps: [0.2, 0.1]", "wide": "convert, to: double", "narrow": "convert, to: float"}

SHAPES = {
    "chain with other readers": "x -> a -> b -> c -> mix -> out, a -> mix.in1, x -> mix.in2, b -> dull -> mix.in3",
    "tokens that change size": "x -> dull -> a -> wide -> b -> narrow -> twin -> times -> size -> c -> out, twin -> times.in1",
    "delay within a chain": "x -> a -> b -> mix -> c -> out, a -> z2 -> mix.in1",
    "one pole": "x -> a -> mix -> out, mix -> z1 -> c -> mix.in1",
    "two poles": "x -> mix -> out, mix -> z1 -> c -> mix.in1, mix -> z2 -> d -> mix.in2",
    "two delays in a ring": "x -> mix -> z1 -> c -> z2 -> mix.in1, mix -> out",
    "delay too long for registers": "x -> mix -> a -> out, a -> z12 -> c -> mix.in1",
    "delay long enough for vectors": "x -> mix -> a -> out, a -> z99 -> c -> mix.in1",
    "state and frames in a cycle": "x -> cut -> mix -> leaky -> out, leaky -> z1 -> d -> mix.in1",
    "a chain with state": "x -> a -> leaky -> b -> again -> c -> d -> out",
    "a cycle that a list seeds": "x -> mix -> out, mix -> seed -> c -> mix.in1",
    "a list, zeros and frames in a cycle": "x -> cut -> mix -> seeds -> z1 -> c -> mix.in1, c -> out",
    "boxes that cannot fuse in a cycle": "x -> mix -> a -> dull -> b -> c -> out, c -> seed -> mix.in1",
}


class Compiled(CommandCase):
    def setUp(self) -> None:
        super().setUp()
        Path("mine.hpp").write_text(HEADER)
        np.random.default_rng(1).uniform(-1, 1, 90009).astype("<f4").tofile("x.f32")

    def write(self, connect: str) -> Path:
        named = {word.split(".")[0] for word in connect.replace(",", " ").split()}
        boxes = "".join(f", {name}: {{box: {box}}}" for name, box in BOXES.items() if name in named)
        graph = Path(self.graph("x: {box: read, path: x.f32}, out: {box: write, path: y.f32}" + boxes, connect))
        graph.write_text("use: [mine.hpp]\n" + graph.read_text())
        return graph

    def result(self, graph: Path, *options: str) -> tuple[bytes, int]:
        self.weir("run", graph, "--summary", "summary.json", *options)
        summary = json.loads(Path("summary.json").read_text())
        self.assertEqual(summary["compiled"], "--compile" in options)
        return Path("y.f32").read_bytes(), summary["boxes"]["out"]["firings"]

    def test_same_bytes(self) -> None:
        for name, connect in SHAPES.items():
            with self.subTest(name):
                graph = self.write(connect)
                self.assertIn("when compiled", self.weir("plan", graph).stdout)
                plain = self.result(graph)
                self.assertGreaterEqual(len(plain[0]), 4 * 90009)
                for options in ("", "--granularity 7", "--threads 3", "--stats"):
                    self.assertTrue(self.result(graph, "--compile", *options.split()) == plain, options)

    def test_state_and_seeds_fuse(self) -> None:
        self.assertIn("from leaky to again", self.weir("plan", self.write(SHAPES["a chain with state"]), "--threads", 1).stdout)
        plan = self.weir("plan", self.write(SHAPES["a cycle that a list seeds"]), "--threads", 1).stdout
        self.assertEqual(plan.count("when compiled"), 3, plan)

    def test_a_parameter_changes_at_its_position(self) -> None:
        graph = self.write("x -> a -> b -> out")
        x = np.fromfile("x.f32", "<f4")
        expected = x * np.where(np.arange(len(x)) < 1234, np.float32(0.3), np.float32(2)) + np.float32(0.1)
        self.assertTrue(self.result(graph, "--compile", "--set", "a.by=2@1234")[0] == expected.astype("<f4").tobytes())

    def test_a_fused_box_can_fail_the_run(self) -> None:
        graph = self.write("x -> mix -> picky -> a -> out, x -> mix.in1")
        self.assertIn("picky: too large", self.weir("run", graph, "--compile", status=1).stderr)


unittest.main()
