"""Compares the filters and their designs with SciPy, through the `weir` that the first argument names."""

import json
import math
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import signal  # type: ignore[import]

Samples = NDArray[Any]
Settings = dict[str, Any]
RATE = 48000
WEIR = sys.argv.pop(1)


def run(box: Settings, x: Samples, *options: str, rate: float = RATE) -> Samples:
    """Passes `x` through one box, or raises ValueError with what `weir` said."""
    extension = {"float32": "f32", "complex64": "cf32", "int16": "i16"}[x.dtype.name]
    with tempfile.TemporaryDirectory() as folder:
        source, sink, graph = (Path(folder, name) for name in (f"x.{extension}", f"y.{extension}", "graph.yaml"))
        x.tofile(source)
        read = {"box": "read", "path": str(source), "rate": rate} | ({"type": "int16"} if extension == "i16" else {})
        boxes = {"x": read, "filter": box, "y": {"box": "write", "path": str(sink)}}
        graph.write_text(json.dumps({"boxes": boxes, "connect": ["x -> filter -> y"]}))
        done = subprocess.run([WEIR, "run", str(graph), *options], capture_output=True, text=True, timeout=100)
        if done.returncode != 0:
            raise ValueError(done.stderr)
        return np.fromfile(sink, x.dtype)


def noise(count: int) -> Samples:
    return np.random.default_rng(1).uniform(-1, 1, count).astype(np.float32)


def impulse(count: int) -> Samples:
    return np.eye(1, count, dtype=np.float32).ravel()


def taps_of(design: Settings, count: int) -> Samples:
    return run({"box": "fir", "taps": design}, impulse(count))


def firwin(count: int, edges: float | list[float], **options: Any) -> Samples:
    return np.asarray(signal.firwin(count, edges, fs=RATE, **options))


class Comparison(unittest.TestCase):
    def assert_near(self, got: Samples, expected: Samples, tolerance: float) -> None:
        np.testing.assert_allclose(got, expected, rtol=0, atol=tolerance * np.abs(expected).max())


class Designs(Comparison):
    def test_taps_are_scipys(self) -> None:
        count, beta = signal.kaiserord(70, 1500 / (RATE / 2))
        lowpass, bandpass = [0, 6e3, 8e3, 24e3], [0, 4e3, 5e3, 10e3, 11e3, 24e3]
        cases: list[tuple[Settings, Samples]] = [
            ({"lowpass": 5e3, "count": 64}, firwin(64, 5e3)),
            ({"highpass": 5e3, "count": 31, "window": "hann"}, firwin(31, 5e3, pass_zero=False, window="hann")),
            ({"bandpass": [3e3, 9e3], "count": 50, "beta": 7}, firwin(50, [3e3, 9e3], pass_zero=False, window=("kaiser", 7))),
            ({"bandstop": [3e3, 9e3], "count": 51}, firwin(51, [3e3, 9e3])),
            ({"lowpass": 5e3, "transition": 1500, "attenuation": 70}, firwin(count, 5e3, window=("kaiser", beta))),
            ({"lowpass": 5e3, "transition": 1500, "count": 80}, firwin(80, 5e3, width=1500)),
            ({"remez": lowpass, "gains": [1, 0], "count": 64}, signal.remez(64, lowpass, [1, 0], fs=RATE)),
            ({"remez": bandpass, "gains": [0, 1, 0], "weights": [10, 1, 3], "count": 121},
             signal.remez(121, bandpass, [0, 1, 0], [10, 1, 3], fs=RATE)),
        ]
        for design, taps in cases:
            with self.subTest(design):
                self.assert_near(taps_of(design, len(taps) + 9), np.pad(taps, (0, 9)), 1e-5 if "remez" in design else 1e-6)

    def test_a_long_remez_filter_has_equal_ripples(self) -> None:
        taps = taps_of({"remez": [0, 1000, 1150, 24e3], "gains": [1, 0], "count": 1001}, 1001)
        frequency, response = signal.freqz(taps, worN=1 << 16, fs=RATE)
        passed, stopped = np.abs(np.abs(response[frequency <= 1000]) - 1).max(), np.abs(response[frequency >= 1150]).max()
        self.assertAlmostEqual(passed / stopped, 1, delta=0.1)
        self.assertLess(stopped, 2e-3)

    def test_root_raised_cosine_twice_has_no_interference_between_symbols(self) -> None:
        taps = taps_of({"root_raised_cosine": 6000, "rolloff": 0.25, "count": 257}, 257)
        self.assert_near(np.convolve(taps, taps)[::8], np.roll(impulse(65), 32), 5e-4)
        self.assertLess(np.abs(signal.freqz(taps, worN=np.linspace(4000, 24e3), fs=RATE)[1]).max(), 0.01)

    def test_gaussian_is_3_decibels_down_at_its_bandwidth(self) -> None:
        taps = taps_of({"gaussian": 4800, "bt": 0.3}, 41)
        self.assert_near(np.abs(signal.freqz(taps, worN=[0, 1440], fs=RATE)[1]), np.sqrt([1, 0.5]), 1e-4)

    def test_hilbert_gives_the_imaginary_part_of_the_analytic_signal(self) -> None:
        x = np.cos(2 * np.pi * np.outer(np.arange(1000), [0.1, 0.37])).sum(axis=1).astype(np.float32)
        y = run({"box": "fir", "taps": {"hilbert": 101, "window": "blackman"}}, x)
        self.assert_near(y[100:], signal.hilbert(x).imag[50:-50], 1e-4)

    def test_sections_are_scipys(self) -> None:
        x = noise(4000)
        for band, edges in {"lowpass": 3e3, "highpass": 700, "bandpass": [300, 9e3], "bandstop": [5e3, 5.5e3]}.items():
            for order in (1, 5, 8):
                options = {"btype": band, "fs": RATE, "output": "sos"}
                for design, sections in [
                    ({"butterworth": edges}, signal.butter(order, edges, **options)),
                    ({"chebyshev": edges, "ripple": 0.5}, signal.cheby1(order, 0.5, edges, **options)),
                    ({"chebyshev2": edges, "attenuation": 50}, signal.cheby2(order, 50, edges, **options)),
                ]:
                    with self.subTest(design, band=band, order=order):
                        y = run({"box": "iir", "sections": design | {"band": band, "order": order}}, x)
                        self.assert_near(y, signal.sosfilt(sections, x.astype(float)), 3e-6)

    def test_deemphasis_decays_by_its_time_constant(self) -> None:
        y = run({"box": "iir", "sections": {"deemphasis": 75e-6}}, np.ones(50, np.float32))
        self.assert_near(y, 1 - np.exp(-np.arange(1, 51) / RATE / 75e-6), 1e-6)

    def test_mistakes_are_named(self) -> None:
        cases: list[tuple[Settings, str]] = [
            ({"box": "fir", "taps": {"lowpass": 24e3, "count": 9}}, "half the sample rate"),
            ({"box": "fir", "taps": {"highpass": 1e3, "count": 8}}, "must be odd"),
            ({"box": "fir", "taps": {"bandpass": [2e3, 1e3], "count": 9}}, "the lower first"),
            ({"box": "fir", "taps": {"lowpass": 1e3, "count": 9, "window": "haming"}}, "hamming"),
            ({"box": "fir", "taps": {"lowpass": 1e3, "transition": 1e-9}}, "too narrow"),
            ({"box": "fir", "taps": [1], "down": 0}, "must be from 1"),
            ({"box": "iir", "sections": [[1, 0, 0, 1, 0]]}, "rows of six"),
            ({"box": "iir", "sections": [[1, 0, 0, 0, 0, 0]]}, "a0 = 0"),
            ({"box": "iir", "sections": {"lowpass": 1e3, "count": 12}}, "rows of six"),
            ({"box": "fir", "taps": {"butterworth": 1e3, "order": 2}}, "iir takes"),
            ({"box": "resample", "to": 0}, "within a factor"),
        ]
        for box, words in cases:
            with self.subTest(box), self.assertRaisesRegex(ValueError, words):
                run(box, impulse(1))


class Filters(Comparison):
    def test_very_narrow_sections_are_true_to_sosfilt(self) -> None:
        x = noise(100_000) / 2 + np.float32(0.25)
        for sections in (signal.butter(8, 1e-4, fs=1, output="sos"), signal.ellip(4, 1, 60, [0.01, 0.0102], "bandpass", fs=1, output="sos")):
            self.assert_near(run({"box": "iir", "sections": sections.tolist()}, x), signal.sosfilt(sections, x.astype(float)), 1e-6)

    def test_narrow_q15_sections_keep_their_gain(self) -> None:
        x, sections = (noise(20_000) * 16000 + 8000).astype(np.int16), signal.butter(6, 2e-3, fs=1, output="sos")
        np.testing.assert_allclose(run({"box": "iir", "sections": sections.tolist()}, x), signal.sosfilt(sections, x), atol=1)

    def test_q15_sections_are_within_a_count_of_sosfilt(self) -> None:
        x = np.r_[noise(30_000) * 16000 + 8000, np.full(30_000, -12345)].astype(np.int16)
        for band, edges in [("lowpass", 5), ("lowpass", 3e3), ("lowpass", 23.9e3), ("highpass", 20), ("highpass", 23e3),
                            ("bandpass", [300, 9e3]), ("bandpass", [990, 1010]), ("bandstop", [5e3, 5.5e3]), ("bandstop", [480, 17e3])]:
            for order in (1, 2, 5, 8):
                sections = signal.butter(order, edges, band, fs=RATE, output="sos")
                with self.subTest(band=band, edges=edges, order=order):
                    y = run({"box": "iir", "sections": {"butterworth": edges, "band": band, "order": order}}, x)
                    np.testing.assert_allclose(y, signal.sosfilt(sections, x).clip(-32768, 32767), atol=1)

    def test_the_worst_input_saturates_q15_sections_and_does_not_wrap_them(self) -> None:
        sections = signal.cheby1(8, 1, [0.1, 0.12], "bandpass", fs=1, output="sos")
        x = np.where(signal.sosfilt(sections, impulse(4000))[::-1] > 0, 32767, -32768).astype(np.int16)
        exact = signal.sosfilt(sections, x)
        self.assertGreater(exact[-1], 2 * 32768)
        np.testing.assert_allclose(run({"box": "iir", "sections": sections.tolist()}, x), exact.clip(-32768, 32767), atol=1)

    def test_sections_that_q15_cannot_hold_are_refused(self) -> None:
        for section, words in [([1, 0, 0, 1, 0, 0.9999999], "time constants"), ([1e5, 0, 0, 1, 0, 0.5], "gain is too high"),
                               ([1, 0, 0, 1, -0.99999, 0], "gain is too high"), ([1, 0, 0, 1, -1, 0], "unit circle")]:
            with self.subTest(section), self.assertRaisesRegex(ValueError, words):
                run({"box": "iir", "sections": [section]}, np.ones(1, np.int16))

    def test_a_slow_q15_dc_block_removes_a_small_offset(self) -> None:
        y = run({"box": "dc_block", "length": 2e5}, np.full(1_000_000, 20, np.int16))
        np.testing.assert_allclose(y, 20 * np.exp(-np.arange(len(y)) / 2e5), atol=0.6)

    def test_the_longest_q15_filter_by_fft_is_exact(self) -> None:
        # The sums cancel, so they stay in range while the transforms are as loud as they can be.
        random = np.random.default_rng(1)
        taps, x = np.resize([32700, -32700], 1 << 15) + random.integers(-60, 60, 1 << 15), 32700 + random.integers(-60, 60, 150_000)
        places = random.integers(0, len(x), 2000)
        sums = np.array([taps[: n + 1] @ x[n::-1][: len(taps)] for n in places])
        for granularity in ("500", "1000000"):
            y = run({"box": "fir", "taps": taps.tolist()}, x.astype(np.int16), "--granularity", granularity)
            np.testing.assert_array_equal(y[places], ((sums + 16384) >> 15).clip(-32768, 32767))

    def test_long_filters_give_the_same_bytes_on_several_threads(self) -> None:
        x = noise(600_000).view(np.complex64)
        for count, up, down in [(16385, 1, 1), (700, 1, 1), (20000, 2, 3), (9000, 1, 50)]:
            with self.subTest(count=count):
                box = {"box": "fir", "taps": {"lowpass": 1e3, "count": count}, "up": up, "down": down}
                y = run(box, x, "--threads", "1")
                stuffed = np.kron(x, impulse(up))
                taps = up * signal.firwin(count, 1e3, fs=RATE * up)
                self.assert_near(y, signal.oaconvolve(stuffed.astype(complex), taps)[: len(stuffed) : down], 3e-6)
                self.assertEqual(run(box, x, "--threads", "3", "--granularity", "1000").tobytes(), y.tobytes())

    def test_replicas_start_anywhere_in_the_stream(self) -> None:
        x = noise(2_000_000).view(np.complex64)
        boxes: list[Settings] = [
            {"box": "moving_average", "count": 777},
            {"box": "resample", "to": 441},
            {"box": "resample", "to": 44100},
            {"box": "channelize", "channels": 12, "down": 5},
        ]
        for box in boxes:
            with self.subTest(box):
                self.assertEqual(run(box, x, "--threads", "3").tobytes(), run(box, x, "--threads", "1").tobytes())

    def test_resample_keeps_its_passband_and_removes_aliases(self) -> None:
        for rate, to in [(44100, 48000), (48000, 44100), (44100, 48001), (48000, 16000), (8000, 48000), (2.4e6, 8000),
                         (2.048e6, 44100), (1e6, 1e4 * math.pi), (8000, 1e5 * math.e), (1e6, 100)]:
            lower = min(rate, to)
            count, margin = int(130 * rate / lower), int(50 * to / lower)
            kept = [0, 0.23 * lower, -0.4 * lower]
            removed = [f * lower for f in (0.5, 0.52, -0.9, 1.6, 2.6, 3.7, 7.55, 23.3) if abs(f) * lower < rate / 2]
            for frequency in kept + removed:
                with self.subTest(rate=rate, to=to, frequency=frequency):
                    x = np.exp(2j * np.pi * frequency / rate * np.arange(count)).astype(np.complex64)
                    y = run({"box": "resample", "to": to}, x, rate=rate)
                    self.assertEqual(len(y), math.ceil(count * to / rate))
                    if frequency in kept:
                        y = y * np.exp(-2j * np.pi * frequency / to * np.arange(len(y)))
                        self.assertLess(abs(y[margin:-margin].mean() - 1), 1e-4)
                        y -= y[margin:-margin].mean()
                    self.assertLess(np.abs(y[margin:-margin]).max(), 10 ** (-90 / 20))

    def test_a_tone_comes_out_of_its_own_channel_only(self) -> None:
        x = np.exp(-2j * np.pi * 3.2 / 16 * np.arange(1600)).astype(np.complex64)
        y = run({"box": "channelize", "channels": 16}, x).reshape(100, 16)
        self.assert_near(np.abs(y[20:]).max(axis=0), np.roll(impulse(16), -3), 1e-4)


if __name__ == "__main__":
    unittest.main()
