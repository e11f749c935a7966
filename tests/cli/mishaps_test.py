"""A full disk, a closed pipe, a kill and a vanished input: each leaves a clear message, and damages nothing."""

import json
import os
import resource
import signal
import subprocess
import time
import unittest
from collections.abc import Callable
from pathlib import Path

from command_case import WEIR, CommandCase

SAMPLES = bytes(range(64)) * (1 << 16)
BOX = """#include <weir/box.hpp>
struct twice : weir::Box {
  Input<float> in;
  Output<float> out;
  WEIR_MEMBERS(in, out);
  float Each(float x) const { return 2 * x; }
};
WEIR_BOX(twice);

extern "C" int usleep(unsigned);
struct sleepy : weir::Box {
  Input<float> in;
  Param<int> firing{0}, call{0};
  WEIR_MEMBERS(in, firing, call);
  void Apply() { usleep(firing * granularity + call); }
};
WEIR_BOX(sleepy);
"""


def files_of_at_most(size: int) -> Callable[[], None]:
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class Mishaps(CommandCase):
    def setUp(self) -> None:
        super().setUp()
        Path("in.f32").write_bytes(SAMPLES)

    def copy_to(self, sink: str) -> str:
        return self.graph(f"x: {{box: read, path: in.f32, rate: 8000}}, y: {{{sink}}}", "x -> y")

    def start(self, graph: str) -> subprocess.Popen[bytes]:
        running = subprocess.Popen([WEIR, "run", graph], stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True)
        self.addCleanup(running.__exit__, None, None, None)
        self.addCleanup(running.kill)
        return running

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.002)

    def start_writing_slowly(self, name: str) -> subprocess.Popen[bytes]:
        running = self.start(self.graph(f"x: {{box: read, path: in.f32, rate: 8000}}, slow: {{box: pace}}, y: {{box: write, path: {name}}}", "x -> slow -> y"))
        self.wait_until(lambda: Path(name).exists() and Path(name).stat().st_size > 1000)
        return running

    def graph_with_a_header(self) -> str:
        Path("twice.hpp").write_text(BOX)
        Path("g.yaml").write_text("use: [twice.hpp]\nboxes: {x: {box: values, data: [2]}, t: {box: twice}, p: {box: print}}\nconnect: [x -> t -> p]")
        os.environ["WEIR_CACHE"] = str(Path("cache").resolve())
        return "g.yaml"

    def test_a_full_device_is_named_in_every_format(self) -> None:
        for kind in ["f32", "csv", "wav", "flac", "npy"]:
            said = self.weir("run", self.copy_to(f"box: write, path: /dev/full, format: {kind}"), status=1).stderr
            self.assertIn("/dev/full: No space left on device", said)
        self.assertEqual(Path("in.f32").read_bytes(), SAMPLES)

    def test_a_file_that_can_grow_no_more_keeps_what_fitted(self) -> None:
        done = subprocess.run([WEIR, "run", self.copy_to("box: write, path: out.f32")], capture_output=True, preexec_fn=files_of_at_most(1 << 20))
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"out.f32: File too large", done.stderr)
        self.assertEqual(Path("out.f32").read_bytes(), SAMPLES[: 1 << 20])

    def test_a_cache_with_no_room_is_not_left_damaged(self) -> None:
        graph = self.graph_with_a_header()
        done = subprocess.run([WEIR, "run", graph], capture_output=True, preexec_fn=files_of_at_most(2000))
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stderr, b"File too large|File size limit")
        self.assertEqual(self.weir("run", graph).stdout, "4\n")

    def test_a_closed_pipe_ends_the_run_and_other_outputs_are_closed_whole(self) -> None:
        running = self.start(self.graph("x: {box: tone, frequency: 1, rate: 8000}, a: {box: print}, b: {box: write, path: b.wav}", "x -> a, x -> b"))
        assert running.stdout and running.stderr
        running.stdout.read(100)
        running.stdout.close()
        self.assertEqual(running.wait(20), 1)
        self.assertIn(b"standard output: Broken pipe", running.stderr.read())
        sound = Path("b.wav").read_bytes()
        self.assertEqual(int.from_bytes(sound[4:8], "little"), len(sound) - 8)

    def test_a_kill_leaves_the_input_whole_and_the_output_readable(self) -> None:
        running = self.start_writing_slowly("out.wav")
        running.kill()
        running.wait()
        self.assertEqual(Path("in.f32").read_bytes(), SAMPLES)
        self.weir("run", self.graph("x: {box: read, path: out.wav}, y: {box: write, path: back.f32}", "x -> y"))
        back = Path("back.f32").read_bytes()
        self.assertGreater(len(back), 800)
        self.assertEqual(back, SAMPLES[: len(back)])

    def test_a_closed_terminal_closes_files_whole(self) -> None:
        self.addCleanup(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_DFL))
        running = self.start_writing_slowly("out.wav")
        running.send_signal(signal.SIGHUP)
        self.assertEqual(running.wait(), 129)
        sound = Path("out.wav").read_bytes()
        self.assertEqual(int.from_bytes(sound[4:8], "little"), len(sound) - 8)

    def test_a_killed_npy_is_read_with_a_warning(self) -> None:
        running = self.start_writing_slowly("out.npy")
        running.kill()
        running.wait()
        said = self.weir("run", self.graph("x: {box: read, path: out.npy}, y: {box: write, path: back.f32}", "x -> y")).stderr
        self.assertIn("out.npy: was never closed", said)
        self.assertEqual(Path("back.f32").read_bytes()[:800], SAMPLES[:800])

    def test_text_or_compressed_sound_that_is_emptied_during_the_run_is_reported(self) -> None:
        for name in ["in.txt", "in.ogg"]:
            self.weir("run", self.graph(f"x: {{box: noise, level: 0.1, rate: 8000, count: 1e6}}, y: {{box: write, path: {name}}}", "x -> y"))
            running = self.start(self.graph(f"x: {{box: read, path: {name}}}, y: {{box: write, path: '-', format: f64}}", "x -> y"))
            assert running.stdout
            running.stdout.read(8)
            os.truncate(name, 0)
            self.assertRegex(running.communicate()[1].decode(), f"{name}: (the file shrank|is truncated)")

    def test_a_kill_while_compiling_leaves_a_cache_that_works(self) -> None:
        graph = self.graph_with_a_header()
        running = self.start(graph)
        self.wait_until(lambda: any(files for _, _, files in os.walk("cache")))
        os.killpg(running.pid, signal.SIGKILL)
        running.wait()
        self.assertEqual(self.weir("run", graph).stdout, "4\n")

    def test_a_slow_box_gets_short_calls_unless_they_are_no_quicker(self) -> None:
        self.graph_with_a_header()
        calls = []
        for count, slowness in [(400, "firing: 1000"), (100000, "call: 20000")]:
            Path("g.yaml").write_text(f"use: [twice.hpp]\nboxes: {{x: {{box: values, data: [2], count: {count}}}, s: {{box: sleepy, {slowness}}}}}\nconnect: [x -> s]")
            self.weir("run", "g.yaml", "--summary", "s.json")
            calls.append(json.loads(Path("s.json").read_text())["boxes"]["s"]["calls"])
        self.assertGreater(calls[0], 2)
        self.assertLess(calls[1], 100)

    def test_a_flac_file_that_ends_between_blocks_is_reported(self) -> None:
        self.weir("run", self.graph("x: {box: values, data: [0.5], count: 1000, rate: 8000}, y: {box: write, path: a.flac}", "x -> y"))
        sound = Path("a.flac").read_bytes()
        Path("a.flac").write_bytes(sound[:22] + (5096).to_bytes(4, "big") + sound[26:])
        said = self.weir("run", self.graph("x: {box: read, path: a.flac}, y: {box: discard}", "x -> y")).stderr
        self.assertIn("a.flac: is truncated: it holds 1000 of the 5096 samples", said)

    def test_an_input_that_has_gone_leaves_the_output_untouched(self) -> None:
        Path("out.f32").write_text("precious")
        Path("in.f32").unlink()
        said = self.weir("run", self.copy_to("box: write, path: out.f32"), status=2).stderr
        self.assertIn("in.f32: No such file or directory", said)
        self.assertEqual(Path("out.f32").read_text(), "precious")

    def test_an_output_that_cannot_be_opened_leaves_the_others_untouched(self) -> None:
        Path("out.f32").write_text("precious")
        graph = self.graph("x: {box: read, path: in.f32}, a: {box: write, path: out.f32}, b: {box: write, path: no/b.f32}", "x -> a, x -> b")
        self.assertIn("no/b.f32: No such file or directory", self.weir("run", graph, status=1).stderr)
        self.assertIn("no/b.f32: No such file or directory", self.weir("check", graph, status=2).stderr)
        self.assertIn(".: Is a directory", self.weir("run", self.copy_to("box: write, path: out.f32"), "--summary", ".", status=1).stderr)
        self.assertEqual(Path("out.f32").read_text(), "precious")

    def test_no_output_of_the_command_replaces_an_input(self) -> None:
        graph = self.copy_to("box: print")
        Path("map.yaml").write_text("latency: 5 ms")
        self.assertIn("would overwrite in.f32", self.weir("profile", graph, "-o", "in.f32", status=2).stderr)
        self.assertIn("would overwrite map.yaml", self.weir("run", graph, "--map", "map.yaml", "--trace", "map.yaml", status=2).stderr)
        with open("in.f32", "ab") as appended:
            self.assertEqual(subprocess.run([WEIR, "run", graph], stdout=appended, stderr=subprocess.DEVNULL).returncode, 2)
        self.assertEqual(Path("in.f32").read_bytes(), SAMPLES)

    def test_a_closed_stream_is_not_replaced_by_a_file(self) -> None:
        done = subprocess.run(["sh", "-c", '"$0" run "$1" >&-', WEIR, self.copy_to("box: print")], capture_output=True)
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"standard output: Bad file descriptor", done.stderr)

    def test_a_table_past_the_limit_is_refused_without_being_read(self) -> None:
        os.truncate("in.f32", 1 << 34)
        graph = self.graph("x: {box: values, data: {file: in.f32}}, y: {box: discard}", "x -> y")
        done = subprocess.run([WEIR, "check", graph], capture_output=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 28, 1 << 28)))
        self.assertIn(b"a table holds at most 67108864 numbers", done.stderr)

    def test_an_input_that_is_removed_or_emptied_during_the_run(self) -> None:
        for emptied in [False, True]:
            Path("in.f32").write_bytes(SAMPLES)
            running = self.start(self.copy_to("box: write, path: '-', format: f32"))
            assert running.stdout and running.stderr
            given = running.stdout.read(4)
            if emptied:
                os.truncate("in.f32", 0)
            Path("in.f32").unlink()
            given += running.stdout.read()
            self.assertEqual(running.wait(), int(emptied))
            self.assertEqual(given, SAMPLES[: len(given)] if emptied else SAMPLES)
            self.assertEqual(b"in.f32: the file shrank" in running.stderr.read(), emptied)


unittest.main()
