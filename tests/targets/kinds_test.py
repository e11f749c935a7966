"""Every kind of target gives the host's integers exactly, and SciPy's floats to rounding."""

import unittest
from pathlib import Path

import numpy as np
from command_case import CommandCase
from emulators import EMULATORS, run_image
from scipy import signal  # type: ignore[import]

GRAPH = """
boxes:
  q:       {box: read, path: q.i16, type: int16, rate: 48000}
  pair:    {box: read, path: q.i16, type: int16, channels: 2, rate: 48000}
  plain:   {box: fir, taps: {lowpass: 9000, count: 45}}
  loud:    {box: fir, taps: [0.99, -0.99, 0.99, -0.99, 0.99, -0.99, 0.99, -0.99, 0.99, -0.99, 0.99]}
  thin:    {box: fir, taps: {lowpass: 6000, count: 37}, down: 3}
  ratio:   {box: fir, taps: {lowpass: 9000, count: 50}, up: 3, down: 2}
  stereo:  {box: fir, taps: {lowpass: 9000, count: 21}}
  biquads: {box: iir, sections: {butterworth: 3000, order: 4}}
  steep:   {box: iir, sections: {chebyshev: [300, 3400], order: 5, ripple: 1}}
  both:    {box: iir, sections: {butterworth: 100, order: 6, band: highpass}}
  many:    {box: read, path: q.i16, type: int16, channels: 64, rate: 48000}
  each:    {box: iir, sections: {butterworth: 9000, order: 3}}
  level:   {box: dc_block, cutoff: 20}
  long:    {box: fir, taps: {lowpass: 9000, count: 900}}
  slower:  {box: resample, to: 32000}
  cut:     {box: frame, size: 64}
  bins:    {box: fft}
  product: {box: multiply_q15}
  total:   {box: add}
  save:    {box: write, each: [plain, loud, thin, ratio, stereo, biquads, bins, total, steep, both, each, level, long, slower],
            path: $(item).out, format: i16}
  x:       {box: read, path: x.f32, rate: 1}
  sign:    {box: above, level: 0}
  split:   {box: branch_c}
  twice:   {box: scale, by: 2}
  more:    {box: offset, by: 1}
  join:    {box: merge_c}
  mix:     {box: add}
  z:       {box: delay, tokens: 1}
  decay:   {box: scale, by: 0.5}
  smooth:  {box: fir, taps: [0.25, 0.5, 0.25], down: 2}
  wide:    {box: convert, to: double}
  third:   {box: scale, by: 1 / 3}
  y:       {box: write, path: y.f64}
  room:    {box: fir, taps: {lowpass: 0.1, count: 1500}}
  echo:    {box: write, path: echo.f32}
connect:
  - q -> plain -> save0
  - q -> loud -> save1
  - q -> thin -> save2
  - q -> ratio -> save3
  - pair -> stereo -> save4
  - q -> biquads -> save5
  - q -> cut -> bins -> save6
  - q -> product -> total -> save7
  - q -> steep -> save8
  - pair -> both -> save9
  - many -> each -> save10
  - q -> level -> save11
  - q -> long -> save12
  - q -> slower -> save13
  - q -> product.in1
  - plain -> total.in1
  - x -> sign -> split.c
  - sign -> join.c
  - x -> split
  - x -> room -> echo
  - split.out0 -> twice -> join.in0
  - split.out1 -> more -> join.in1
  - join -> mix -> smooth -> wide -> third -> y
  - mix -> z -> decay -> mix.in1
"""


class Kinds(CommandCase):
    def test_same_answers(self) -> None:
        random = np.random.default_rng(1)
        np.r_[random.integers(-32768, 32768, 1920), [32767, -32768] * 32, [-32768] * 64].astype("<i2").tofile("q.i16")
        x = random.uniform(-1, 1, 2001).astype("<f4")
        x.tofile("x.f32")
        y = signal.lfilter([0.25, 0.5, 0.25], [1, -0.5], np.where(x > 0, x + 1, 2 * x))[::2] / 3
        Path("graph.yaml").write_text(GRAPH)
        self.weir("run", "graph.yaml")
        integers = {path: path.read_bytes() for path in Path().glob("*.out")}
        self.assertEqual(len(integers), 14)
        for kind in EMULATORS:
            with self.subTest(kind):
                for path in [*integers, Path("y.f64"), Path("echo.f32")]:
                    path.unlink(missing_ok=True)
                self.weir("build", "graph.yaml", "--target", kind, "-o", kind)
                done = run_image(kind, f"{kind}/graph.elf")
                self.assertEqual((done.returncode, done.stderr), (0, b""))
                self.assertEqual([path.name for path, host in integers.items() if path.read_bytes() != host], [])
                np.testing.assert_allclose(np.fromfile("y.f64"), y, atol=1e-6)
                np.testing.assert_allclose(np.fromfile("echo.f32", "<f4"), signal.lfilter(signal.firwin(1500, 0.1, fs=1), 1, x), atol=5e-6)

    def test_counts_pass_32_bits_on_a_32_bit_processor(self) -> None:
        count, every = 2**32 + 5, 2**30 + 1
        graph = self.graph(f"x: {{box: values, type: byte, data: [0, 1, 2, 3, 4, 5, 6], count: {count}}}, "
                           f"thin: {{box: keep, every: {every}}}, show: {{box: print}}", "x -> thin -> show")
        shown = self.weir("run", graph, "--target", "linux-armhf", "--summary", "s.json").stdout.split()
        self.assertEqual(shown, [str(n % 7) for n in range(0, count, every)])
        self.assertIn(f'"firings": {count},', Path("s.json").read_text())


unittest.main()
