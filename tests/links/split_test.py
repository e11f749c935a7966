"""What crosses a link: a split graph does and says what the whole one does."""

import json
import os
import random
import signal
import unittest
from array import array
from pathlib import Path

from command_case import CommandCase
from live_run import GIVE_UP, NEVER_RETURN, OVERPRODUCE, PRINT, LiveCase, comes_true, save

TARGETS = {"near": {"kind": "host"}, "mcu": {"kind": "cortex-m4"}}
SWITCH = {
    "boxes": {"x": {"box": "read", "path": "x.i32", "type": "int"}, "c": {"box": "read", "path": "c.i32", "type": "int"},
              "late": {"box": "read", "path": "late.i32", "type": "int"}, "split": {"box": "branch_c"},
              "a": {"box": "scale", "by": 3}, "join": {"box": "merge_c"}, "out": {"box": "write", "path": "out.i32"}},
    "connect": ["x -> split.in", "c -> split.c", "split.out0 -> a -> join.in0", "split.out1 -> join.in1", "late -> join.c",
                "join -> out"],
}


def ints(path: str) -> list[int]:
    return list(array("i", Path(path).read_bytes()))


class Split(CommandCase):
    def run_split(self, graph: object, place: dict[str, str], *options: str, status: int = 0) -> str:
        save("map.yaml", {"targets": TARGETS, "place": place})
        return self.weir("run", save("graph.yaml", graph), "--map", "map.yaml", "--summary", "summary.json", *options,
                         status=status).stderr

    def switch(self, control: list[int], late: list[int]) -> list[int]:
        for name, values in {"x": list(range(len(control))), "c": control, "late": late}.items():
            Path(f"{name}.i32").write_bytes(array("i", values).tobytes())
        legs = [iter([3 * x for x, c in enumerate(control) if c == 0]), iter([x for x, c in enumerate(control) if c != 0])]
        return [next(legs[c]) for c in late]

    def test_dynamic_edges_between_boards_with_summary_and_trace(self) -> None:
        control = random.Random(1).choices([0, 1], k=5000)
        expected = self.switch(control, control)
        self.run_split(SWITCH, {"split": "mcu", "a": "near"}, "--trace", "trace.json")
        self.assertEqual(ints("out.i32"), expected)
        boxes = json.loads(Path("summary.json").read_text())["boxes"]
        self.assertEqual((boxes["split"]["firings"], boxes["split"]["ran_on"]), (5000, ["mcu"]))
        self.assertEqual((boxes["a"]["firings"], boxes["a"]["ran_on"]), (control.count(0), ["near"]))
        events = json.loads(Path("trace.json").read_text())["traceEvents"]
        threads = {event["tid"]: event["args"]["name"] for event in events if event["ph"] == "M"}
        calls = {(threads[event["tid"]], event["name"]) for event in events if event.get("cat") == "call"}
        self.assertLessEqual({("mcu", "split"), ("near", "a")}, calls)

    def test_a_stall_through_a_board_grows_a_queue_on_the_host(self) -> None:
        expected = self.switch([1] * 70000 + [0], [0] + [1] * 70000)
        self.run_split(SWITCH, {"split": "mcu", "a": "near"})
        self.assertEqual(ints("out.i32"), expected)

    def test_a_full_queue_on_a_board_is_named(self) -> None:
        self.switch([1] * 70000 + [0], [0] + [1] * 70000)
        said = self.run_split(SWITCH, {"split": "mcu", "a": "mcu", "join": "mcu"}, status=1)
        self.assertRegex(said, r"mcu: the queue to join.in1 is full at \d+ tokens[^$]*queues:")

    def test_a_queue_on_linux_grows_up_to_the_memory_limit(self) -> None:
        expected = self.switch([1] * 700000 + [0], [0] + [1] * 700000)
        place = {"split": "near", "a": "near", "join": "near"}
        self.run_split(SWITCH, place)
        self.assertEqual(ints("out.i32"), expected)
        self.assertRegex(self.run_split(SWITCH, place, "--memory", "2MiB", status=1), "near: the queue to join.in1 is full .* memory limit")

    def test_feedback_leftovers_and_an_early_end(self) -> None:
        graph = {"boxes": {"x": {"box": "values", "data": [1], "type": "int", "count": "endless"}, "sum": {"box": "add"},
                           "z": {"box": "delay", "tokens": 1}, "first": {"box": "head", "count": 1003},
                           "back": {"box": "scale", "by": 1}, "cut": {"box": "frame", "size": 10},
                           "out": {"box": "write", "path": "out.i32"}},
                 "connect": ["x -> sum.in0", "sum -> z -> back -> sum.in1", "sum -> first -> cut -> out"]}
        said = self.run_split(graph, {"x": "near", "back": "near", "cut": "near"})
        self.assertEqual(ints("out.i32"), list(range(1, 1001)))
        self.assertEqual(json.loads(Path("summary.json").read_text())["leftover"], {"cut.in": 3})
        self.assertIn("cut.in", said)

    def test_a_deadlock_is_reported_as_on_the_host(self) -> None:
        graph = {"boxes": {"x": {"box": "values", "data": [1, 2], "type": "int"}, "c": {"box": "values", "data": [0, 1, 1], "type": "int"},
                           "join": {"box": "merge_c"}, "keep": {"box": "keep", "every": 1}, "gate": {"box": "valve"},
                           "shut": {"box": "values", "data": [0, 1, 1], "type": "int"}, "out": {"box": "write", "path": "out.i32"}},
                 "connect": ["x -> join.in0", "c -> join.c", "join -> gate -> keep -> join.in1", "shut -> gate.c", "join -> out"]}
        whole, split = self.run_split(graph, {}, status=1), self.run_split(graph, {"join": "mcu", "keep": "mcu"}, status=1)
        self.assertIn("join needs 1 token on join.in1", split)
        self.assertEqual(sorted(split.splitlines()), sorted(whole.splitlines()))
        self.assertEqual(ints("out.i32"), [1])

    def test_wrong_ways_to_reach_a_target(self) -> None:
        self.switch([0], [0])
        save("graph.yaml", SWITCH)
        for target, words in [("kind: host, tcp: 'pi:99999'", "not an address"), ("kind: hexagon, tcp: 5000", "needs Linux"),
                              ("kind: cortex-m4, flash: openocd", "flash but no serial"), ("kind: host, serial: /dev/x", "Cortex-M"),
                              ("kind: host, rank: 1, ssh: pi", "both ssh and rank"), ("kind: host, rank: 2", "mpirun -n 3"),
                              ("kind: host, timeout: 5 ms", "from 1 s")]:
            Path("map.yaml").write_text(f"targets: {{far: {{{target}}}}}\nplace: {{a: far}}\n")
            self.assertIn(words, self.weir("deploy", "graph.yaml", "--map", "map.yaml", status=2).stderr)


class Live(LiveCase):
    def setUp(self) -> None:
        super().setUp()
        self.start({"kind": "host"}, "run")
        self.exchange()

    def test_notes_and_printed_lines_are_shown(self) -> None:
        self.send([PRINT])
        self.input.close()
        self.ends(0, "far: a line from printf", "work on far: a note")

    def test_a_failing_box_fails_the_run(self) -> None:
        self.send([GIVE_UP])
        self.ends(1, "work on far: gave up")

    def test_a_misused_port_is_named(self) -> None:
        self.send([OVERPRODUCE])
        self.ends(1, "far: work produced 2 tokens on work.out")

    def test_ctrl_c_drains_through_the_part(self) -> None:
        os.killpg(self.process.pid, signal.SIGINT)
        self.ends(130)
        self.assertEqual(Path("errors").read_text(), "")

    def test_a_long_call_is_no_cut_and_can_be_stopped(self) -> None:
        self.send([NEVER_RETURN])
        self.assertFalse(comes_true(self.process.poll, 4))
        self.process.terminate()
        self.ends(143, "not all delivered")

    def test_the_part_does_not_outlive_the_host(self) -> None:
        self.send([NEVER_RETURN])
        self.process.kill()
        self.ends(-9)


if __name__ == "__main__":
    unittest.main()
