"""The command as a user meets it: statuses, signals, summaries, plans, profiles and traces."""

import json
import os
import pty
import signal
import subprocess
import time
import unittest
from pathlib import Path

from command_case import WEIR, CommandCase

FILTERS = ("x: {box: values, data: [1, 2, 3], count: %s}, heavy: {box: fir, taps: [" + ", ".join(["0.01"] * 96) + "]}, end: {box: discard}",
           "x -> heavy -> end")


def load(path):
    return json.loads(Path(path).read_text())


class Command(CommandCase):
    def filters(self, count):
        return self.graph(FILTERS[0] % count, FILTERS[1])

    def test_a_wrong_command_line_is_status_2_and_names_the_cause(self):
        graph = self.filters(9)
        for arguments, word in [(["--threads", "0"], "--threads"), (["--memory", "lots"], "lots"), (["--latency", "soon"], "soon"),
                                (["gain"], "NAME=VALUE"), (["--profile", graph], "not a profile"), (["--speed"], "--speed")]:
            self.assertIn(word, self.weir("run", graph, *arguments, status=2).stderr)
        self.assertIn("absent", self.weir("run", "absent", status=2).stderr)
        self.assertIn("vector target", self.weir("--version").stdout)

    def test_a_list_on_the_command_line_stays_one_value(self):
        Path("g.yaml").write_text("params: {data: }\nboxes: {x: {box: values, data: $data}, show: {box: print}}\nconnect: [x -> show]")
        self.assertEqual(self.weir("run", "g.yaml", "data=[1, 2]", "--threads", 1).stdout.split(), ["1", "2"])

    def test_a_summary_does_not_overwrite_an_input(self):
        Path("a.f32").write_bytes(bytes(40))
        graph = self.graph("x: {box: read, path: a.f32}, end: {box: discard}", "x -> end")
        for option, path in [("--summary", "a.f32"), ("--trace", graph)]:
            before = Path(path).read_bytes()
            self.assertIn(path, self.weir("run", graph, option, path, status=2).stderr)
            self.assertEqual(Path(path).read_bytes(), before)

    def test_the_rest_of_a_group_too_large_for_a_queue_is_left_over(self):
        graph = self.graph("x: {box: values, data: [1], count: 7000005}, mean: {box: average, count: 3500000}, show: {box: print}", "x -> mean -> show")
        self.assertEqual(self.weir("run", graph, "--summary", "s.json").stdout, "1\n1\n")
        self.assertEqual(load("s.json")["leftover"], {"mean.in": 5})

    def test_a_queue_never_held_more_than_passed_through_it(self):
        graph = self.graph("x: {box: values, data: [1, 2]}, a: {box: scale, by: 2}, b: {box: offset, by: 1}, show: {box: print}", "x -> a -> b -> show")
        self.assertRegex(self.weir("run", graph, "--stats").stderr, r"b\.in +2 ")

    def test_a_replicated_filter_counts_each_firing_once(self):
        self.weir("run", self.filters(3000000), "--threads", 2, "--summary", "s.json")
        heavy = load("s.json")["boxes"]["heavy"]
        self.assertEqual(heavy["firings"], 3000000)
        self.assertLessEqual(set(heavy["ran_on"]), {"host.0", "host.1"})

    def test_counts_pass_32_bits(self):
        count = 2**32 + 5
        graph = self.graph(f"x: {{box: values, type: byte, data: [0, 1, 2, 3, 4, 5, 6], count: {count}}}, "
                           f"thin: {{box: keep, every: {2**30 + 1}}}, show: {{box: print}}", "x -> thin -> show")
        shown = self.weir("run", graph, "--memory", "1MiB", "--summary", "s.json").stdout.split()
        self.assertEqual(shown, [str(n % 7) for n in range(0, count, 2**30 + 1)])
        self.assertEqual(load("s.json")["boxes"]["x"]["firings"], count)

    def test_the_default_thread_count_follows_affinity(self):
        one = subprocess.run([WEIR, "plan", self.filters(9), "--json"], capture_output=True, check=True,
                             preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))
        self.assertEqual(json.loads(one.stdout)["threads"], 1)

    def test_a_plan_says_what_it_decided_and_why(self):
        text = self.weir("plan", self.filters(9), "--threads", 64).stdout
        for words in ["host.0 to host.63", "no: it is a sink", "critical path  x -> heavy -> end", "bottleneck", "predicted"]:
            self.assertIn(words, text)

    def test_a_profile_corrects_the_estimates(self):
        graph = self.graph("a: {box: placeholder, produce: [1], cost: 100}, b: {box: placeholder, consume: [1], cost: 1}", "a -> b")
        Path("p.json").write_text(json.dumps({"weir_profile": 1, "queues": {}, "boxes": {"a": {"firings": 1000, "seconds": 0.001},
                                                                                          "b": {"firings": 1000, "seconds": 0.003}}}))
        plan = json.loads(self.weir("plan", graph, "--profile", "p.json", "--threads", 1, "--json").stdout)
        self.assertEqual(plan["bottleneck"], "b")
        self.assertAlmostEqual(plan["throughput"], 1000 / 0.004, delta=1)

        self.assertIn("high water", self.weir("profile", self.filters(100000), "-o", "p.json").stderr)
        self.assertEqual(load("p.json")["boxes"]["heavy"]["firings"], 100000)
        self.weir("run", "graph.yaml", "--profile", "p.json")

    def test_a_trace_has_calls_depths_and_waits(self):
        graph = self.graph("x: {box: values, data: [1], count: 480, rate: 48000}, slow: {box: pace}, end: {box: discard}", "x -> slow -> end")
        self.weir("run", graph, "--trace", "t.json")
        events = load("t.json")["traceEvents"]
        self.assertEqual(sum(e["args"]["firings"] for e in events if e.get("cat") == "call" and e["name"] == "end"), 480)
        self.assertEqual(max(e["args"]["tokens"] for e in events if e["ph"] == "C" and e["name"] == "slow.in"), 480)
        self.assertTrue(any(e.get("cat") == "wait" and e["args"]["box"] == "slow" and e["args"]["reason"] for e in events))

    def test_a_long_trace_is_bounded(self):
        self.weir("run", self.filters(2e7), "--threads", 1, "--granularity", 64, "--trace", "t.json")
        self.assertLess(len(load("t.json")["traceEvents"]), 40000)

    def test_an_interrupt_ends_a_run_whose_reader_has_stopped_reading(self):
        graph = self.graph("x: {box: tone, frequency: 1, rate: 8000}, a: {box: write, path: '-', format: f32}, b: {box: write, path: b.wav}",
                           "x -> a, x -> b")
        with subprocess.Popen([WEIR, "run", graph], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
            running.stdout.read(4)
            time.sleep(0.2)
            running.send_signal(signal.SIGINT)
            self.assertEqual(running.wait(20), 128 + signal.SIGINT)
            self.assertIn(b"not delivered", running.stderr.read())
        sound = Path("b.wav").read_bytes()
        self.assertEqual(int.from_bytes(sound[4:8], "little"), len(sound) - 8)

    def test_a_terminal_gets_a_progress_bar(self):
        graph = self.graph("x: {box: values, data: [1], count: 1e6, rate: 5e5}, slow: {box: pace}, end: {box: discard}", "x -> slow -> end")
        terminal, end = pty.openpty()
        subprocess.run([WEIR, "run", graph], stderr=end, check=True)
        self.assertRegex(os.read(terminal, 9999).decode(), r"\[#+\.*\] +\d+%")

    def test_a_graph_of_20000_boxes_runs(self):
        names = [f"b{i}" for i in range(20000)]
        boxes = "".join(f"  {name}: {{box: offset, by: 1}}\n" for name in names)
        Path("g.yaml").write_text(f"boxes:\n  x: {{box: values, data: [0]}}\n  show: {{box: print}}\n{boxes}connect:\n"
                                  + "".join(f"  - {a} -> {b}\n" for a, b in zip(["x", *names], [*names, "show"])))
        self.assertEqual(self.weir("run", "g.yaml").stdout, "20000\n")


unittest.main()
