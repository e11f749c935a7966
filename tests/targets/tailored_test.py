"""Random graphs, on the scheduler that is cut down for each, give the host's answers. WEIR_GRAPHS runs more of them."""

import os
import random
import shutil
import unittest
from fractions import Fraction
from pathlib import Path

import numpy as np
import yaml
from command_case import ROOT, CommandCase
from emulators import make_project, run_image

FIRST = int(os.environ.get("WEIR_SEED", 0))
SEEDS = range(FIRST, FIRST + int(os.environ.get("WEIR_GRAPHS", 6)))
X = (np.arange(1500) * 7919 % 23 - 11).astype("<f4")

# Pushes, steps and pulls by fits and starts, so that rings and queues run both empty and full.
DRIVER = """
void on_timer() {}
template <class Graph> void drive(Graph& graph) {
  static float x[1500], y[300];
  for (int i = 0; i < 1500; ++i) x[i] = i * 7919 % 23 - 11;
  graph.start([](const char* text) { std::fputs(text, stderr); });
  for (int at = 0; !graph.finished() || !graph.y.ended();) {
    at += graph.x.push(x + at, std::min({std::rand() % 200, 1500 - at, graph.x.room()}));
    if (at == 1500 && std::rand() % 8 == 0) std::rand() % 2 == 0 ? graph.x.close() : graph.stop();
    for (int steps = std::rand() % 4; steps > 0; --steps) graph.step();
    const int count = graph.y.pull(y, std::rand() % 3 == 0 ? std::rand() % 300 : 1);
    for (int i = 0; i < count; ++i) std::printf("%d ", static_cast<int>(y[i]));
  }
  graph.tell_leftovers();
  std::puts("");
}
"""


def random_graph(seed):
    """Its tokens stay small whole numbers, which every processor computes exactly."""
    dice = random.Random(seed)
    boxes, connect = {}, []

    def box(kind, *feeds, **parameters):
        name = f"b{len(boxes)}"
        boxes[name] = {"box": kind, **parameters}
        connect.extend(f"{feed} -> {name}" + (f".in{k}" if len(feeds) > 1 else "") for k, feed in enumerate(feeds))
        return name

    def switch(x):
        control, split = box("above", x, level=dice.randint(-9, 9)), box("branch_c", x)
        join = box("merge_c", box("scale", f"{split}.out0", by=-1), box("offset", f"{split}.out1", by=3))
        connect.extend([f"{control} -> {split}.c", f"{control} -> {join}.c"])
        return join

    def cycle(x):
        mix = box("add", x)
        connect.append(f"{box('scale', box('delay', mix, tokens=dice.choice([1, 40])), by=-1)} -> {mix}.in1")
        return mix

    def dealt(x):
        deal = box("deal", x)
        return box("gather", f"{deal}.out0", box("offset", f"{deal}.out1", by=1))

    def level(x):
        return dice.choice([
            lambda: box("offset", box("scale", x, by=-1), by=2),
            lambda: box("fir", x, taps=[1, -1, 0, 2][:dice.randint(2, 4)]),
            lambda: box("delay", x, tokens=dice.randint(1, 90)),
            lambda: box("delay", x, initial=[4, 5, 6]),
            lambda: box("unframe", box("frame", x, size=dice.randint(2, 70), pad=dice.random() < 0.5)),
            lambda: box("keep", box("repeat", x, times=3), every=3),
            lambda: box("subtract", level(x), level(x)),
            lambda: dealt(x),
            lambda: dice.choice([switch, switch, cycle])(x),
        ])()

    last, rate = box("offset", by=1), Fraction(1)
    for _ in range(dice.randint(1, 4)):
        factor = dice.randint(2, 5)
        choice = dice.randrange(10)
        if choice == 0:
            last = box("head", last, count=dice.randint(0, 1200))
        elif choice == 1:
            last, rate = box("fir", last, taps=[1, 1, -1], down=factor), rate / factor
        elif choice == 2 and rate <= 1:
            last, rate = box("repeat", last, times=factor), rate * factor
        else:
            last = level(last)
    return yaml.safe_dump({"inputs": {"x": {"to": "b0", "type": "float"}}, "outputs": {"y": last}, "boxes": boxes, "connect": connect})


class Tailored(CommandCase):
    def on_the_host(self, seed):
        """Writes the graph. Gives its output, and what a board should say is left over."""
        Path(f"g{seed}.yaml").write_text(random_graph(seed))
        X.tofile("x.f32")
        self.weir("run", f"g{seed}.yaml", "x=x.f32", "y=y.f32", "--summary", "summary.json")
        leftover = yaml.safe_load(Path("summary.json").read_text())["leftover"]
        told = sorted(f"{port}: {count} left over, too few for a firing" for port, count in leftover.items())
        return np.fromfile("y.f32", "<f4").tolist(), told

    def build(self, seed, *options):
        self.weir("build", f"g{seed}.yaml", "--target", "cortex-m4", "--granularity", [256, 64, 7][seed % 3], *options)

    def test_programs(self):
        for seed in SEEDS:
            with self.subTest(seed):
                y, told = self.on_the_host(seed)
                self.build(seed, "-o", f"g{seed}")
                done = run_image("cortex-m4", f"g{seed}/g{seed}.elf", X.tobytes())
                self.assertEqual((done.returncode, sorted(done.stderr.decode().splitlines())), (0, told))
                self.assertEqual(np.frombuffer(done.stdout, "<f4").tolist(), y)

    def test_libraries_share_a_firmware(self):
        for seeds in (SEEDS[at:at + 3] for at in range(0, len(SEEDS), 3)):
            with self.subTest(seeds):
                folder = f"firmware{seeds[0]}"
                shutil.copytree(ROOT / "docs/examples/firmware", folder)
                answers = [self.on_the_host(seed) for seed in seeds]
                names = [f"g{seed}" for seed in seeds]
                for seed in seeds:
                    self.build(seed, "--library", "-o", f"{folder}/g{seed}")
                lists = Path(folder, "CMakeLists.txt")
                lists.write_text(lists.read_text().replace("meter", names[0]) + "".join(
                    f"add_subdirectory({name})\ntarget_link_libraries(firmware PRIVATE {name})\n" for name in names[1:]))
                Path(folder, "main.cpp").write_text(
                    "#include <algorithm>\n#include <cstdio>\n#include <cstdlib>\n" + "".join(f'#include "{name}.hpp"\n' for name in names)
                    + DRIVER + "int main() {" + "".join(f"drive({name}_graph::graph);" for name in names) + "}\n")
                make_project(folder)
                done = run_image("cortex-m4", f"{folder}/build/firmware")
                self.assertEqual(sorted(done.stderr.decode().splitlines()), sorted(line for _, told in answers for line in told))
                self.assertEqual([list(map(float, line.split())) for line in done.stdout.splitlines()], [y for y, _ in answers])


unittest.main()
