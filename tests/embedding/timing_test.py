"""Boxes from `use:` that state no cost are tried at load."""

import json
import unittest
from pathlib import Path

from command_case import CommandCase

HEADER = """
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <csignal>
#include <cstdio>
#include <weir/box.hpp>
inline const int hook = pthread_atfork([] { std::fclose(std::fopen("forked", "w")); }, nullptr, nullptr);
template <class T> struct Simple : weir::Box {
  Input<T> in;
  Output<T> out;
  WEIR_MEMBERS(in, out);
};
inline float churn(float x) {
  for (int i = 0; i < 2000; ++i) x = x * x * 0.3F + 0.5F;
  return x;
}
struct heavy : Simple<float> { float Each(float x) const { return churn(x); } };
struct light : Simple<float> { float Each(float x) const { return -x; } };
struct stateful : Simple<float> {
  float last = 0;
  float Each(float x) { return last = churn(x + last); }
};
struct chatty : Simple<float> {
  void Reset() {
    std::fputs("reset", stderr);
    if (std::FILE* log = std::fopen("log", "a")) std::fputs("reset", log), std::fclose(log);
  }
  float Each(float x) const { return x; }
};
struct renames : Simple<float> {
  void Reset() { std::rename("older", "oldest"), std::rename("old", "older"); }
  float Each(float x) const { return x; }
};
inline char* const mapped = static_cast<char*>(mmap(nullptr, 1, PROT_WRITE, MAP_SHARED, open("count", O_RDWR), 0));
struct counts : Simple<float> {
  void Reset() { ++*mapped; }
  float Each(float x) const { return x; }
};
struct crashes : Simple<int> { int Each(int x) const { return x == 1 ? (__builtin_trap(), 0) : x; } };
struct hangs : Simple<int> {
  void Reset() { std::signal(SIGPROF, SIG_IGN), std::signal(SIGALRM, SIG_IGN); }
  int Each(int x) const {
    for (volatile int held = x; held == 1;) {}
    return x;
  }
};
""" + "".join(f"WEIR_BOX({name});" for name in "heavy light stateful chatty renames counts crashes hangs".split())


class Timing(CommandCase):
    def chain(self, *kinds: str, element: str = "float") -> str:
        Path("mine.hpp").write_text(HEADER)
        boxes = "".join(f"b{i}: {{box: {kind}}}, " for i, kind in enumerate(kinds))
        self.graph(f"x: {{box: values, type: {element}, data: [2]}}, {boxes} show: {{box: print}}",
                   " -> ".join(["x", *(f"b{i}" for i in range(len(kinds))), "show"]))
        Path("graph.yaml").write_text("use: [mine.hpp]\n" + Path("graph.yaml").read_text())
        return "graph.yaml"

    def placement(self, *kinds: str) -> dict[str, list[str]]:
        return json.loads(self.weir("plan", self.chain(*kinds), "--json", "--threads", 2).stdout)["placement"]

    def test_heavy_boxes_are_spread_and_light_ones_are_not(self) -> None:
        self.assertEqual(sorted(self.placement("heavy")["b0"]), ["host.0", "host.1"])
        self.assertEqual(self.placement("light")["b0"], ["host.0"])
        pipelined = self.placement("stateful", "stateful")
        self.assertEqual((pipelined["b0"], pipelined["b1"]), (["host.0"], ["host.1"]))

    def test_check_tries_no_box(self) -> None:
        for command, forks in ("check", False), ("plan", True):
            self.weir(command, self.chain("heavy"), "--threads", 2)
            self.assertEqual(Path("forked").exists(), forks)

    def test_the_trial_leaves_no_trace(self) -> None:
        self.assertEqual(self.weir("run", self.chain("chatty"), "--threads", 2).stderr, "reset")
        self.assertEqual(Path("log").read_text(), "reset")
        Path("old").write_text("")
        Path("count").write_text("0")
        self.weir("run", self.chain("renames", "counts"), "--threads", 2)
        self.assertEqual(([path.name for path in Path().glob("old*")], Path("count").read_text()), (["older"], "1"))
        for kind in "crashes", "hangs":
            done = self.weir("run", self.chain(kind, element="int"), "--threads", 2)
            self.assertEqual((done.stdout, done.stderr), ("2\n", ""))


unittest.main()
