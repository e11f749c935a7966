"""The shipped receivers on simulated signals, which end with the last bit of their last message."""

import unittest
from dataclasses import replace

import numpy as np
import simulate
from command_case import CommandCase
from simulate import Array, Channel, Page


class ReceiverCase(CommandCase):
    def setUp(self) -> None:
        super().setUp()
        self.random = np.random.default_rng(7)

    def lines(self, graph: str, *arguments: object) -> list[str]:
        done = self.weir("run", graph, *arguments)
        self.assertEqual(done.stderr, "")
        return done.stdout.splitlines()

    def hear(self, graph: str, audio: Array, rate: int, *arguments: object) -> list[str]:
        simulate.save_wav("in.wav", audio, rate)
        return self.lines(graph, "input=in.wav", *arguments)

    def assert_same_under_any_schedule(self, graph: str, *arguments: object) -> None:
        usual = self.lines(graph, *arguments)
        self.assertTrue(usual)
        for options in ("--granularity", 1), ("--granularity", 7, "--threads", 3):
            self.assertEqual(self.lines(graph, *arguments, *options), usual)


class Adsb(ReceiverCase):
    def test_each_transmission_once_at_any_rate(self) -> None:
        sent = [simulate.adsb_message(self.random, 0xA00000 + 77 * k) for k in range(40)]
        sent += sent[-1:] * 2
        for rate in 2e6, 2.048e6, 2.4e6, 3.2e6, 4e6, 10e6, 20e6:
            with self.subTest(rate):
                simulate.adsb_samples(sent, rate, 28, self.random, gap=20e-6).tofile("in.cu8")
                self.assertEqual(self.lines("adsb", "input=in.cu8", f"rate={rate}"), [m.hex() for m in sent])

    def test_weak_messages_are_right_and_repair_finds_more(self) -> None:
        sent = [simulate.adsb_message(self.random, 0x4D2023) for _ in range(200)]
        simulate.adsb_samples(sent, 2.4e6, 12, self.random).tofile("in.cu8")
        mended, plain = (self.lines("adsb", "input=in.cu8", "rate=2.4e6", f"repair={r}") for r in ("true", "false"))
        self.assertEqual(mended, [m.hex() for m in sent if m.hex() in mended])
        self.assertGreater(len(mended), max(150, len(plain)))
        self.assert_same_under_any_schedule("adsb", "input=in.cu8", "rate=2.4e6")

    def test_noise_and_an_empty_file_give_nothing(self) -> None:
        for count in 0, 4_000_000:
            self.random.integers(100, 156, count, np.uint8).tofile("in.cu8")
            self.assertEqual(self.lines("adsb", "input=in.cu8"), [])


class Packets(ReceiverCase):
    def check(self, graph: str, baud: int, channels: list[Channel]) -> None:
        a, b, c = (simulate.ax25_frame(self.random, length) for length in (0, 40, 256))
        bursts = [[a], [b, b, a], [c], [bytes(range(255, 200, -1))], [b]]
        for channel in channels:
            with self.subTest(channel):
                audio = simulate.packet_audio(baud, bursts, channel, self.random)
                self.assertEqual(self.hear(graph, audio, channel.rate), [f.hex() for burst in bursts for f in burst])
        self.assert_same_under_any_schedule(graph, "input=in.wav")
        self.assertEqual(self.hear(graph, self.random.normal(0, 3000, 480_000).astype("<i2"), 48000), [])

    def test_afsk1200(self) -> None:
        self.check("afsk1200", 1200, [
            Channel(snr=12), Channel(rate=8000, offset=2), Channel(rate=11025, clock=0.025),
            Channel(rate=22050, clock=-0.025), Channel(rate=44100, twist=12, polarity=-1), Channel(twist=-9),
            Channel(lowpass=300, snr=13), Channel(rate=22050, fading=0.7, hiss=4)])

    def test_g3ruh9600(self) -> None:
        self.check("g3ruh9600", 9600, [
            Channel(snr=14), Channel(rate=22050, polarity=-1), Channel(rate=44100, clock=0.015),
            Channel(rate=96000, clock=-0.015), Channel(offset=2, hiss=3), Channel(highpass=150),
            Channel(lowpass=3000), Channel(fading=0.7, hiss=4)])

    def test_iq_samples_are_refused(self) -> None:
        np.zeros(100, "<c8").tofile("in.cf32")
        self.assertIn("complex", self.weir("run", "afsk1200", "input=in.cf32", status=2).stderr)

    def test_a_channel_of_a_stereo_file(self) -> None:
        frame = simulate.ax25_frame(self.random)
        audio = simulate.packet_audio(1200, [[frame]], Channel(), self.random)
        self.assertEqual(self.hear("afsk1200", np.c_[0 * audio, audio], 48000, "channel=1"), [frame.hex()])
        self.assertEqual(self.lines("afsk1200", "input=in.wav"), [])


class Pagers(ReceiverCase):
    PAGES = [Page(1234567, "Meet at 10:30, gate B"), Page(8, "555-0100 42", 0, numeric=True), Page(2000001, "", 1),
             Page(273047, "A long one, over two batches. " * 4 + "End"), Page(99, "Text on function 0", 0),
             Page(1234567, "Meet at 10:30, gate B")]

    def read(self, bits: Array, *arguments: object) -> list[str]:
        return self.hear("pocsag", simulate.pager_audio(1200, [bits], Channel(), self.random), 48000, *arguments)

    def test_each_baud_through_poor_channels(self) -> None:
        plain = Channel(rate=22050)
        for baud in 512, 1200, 2400:
            for channel in (replace(plain, snr=8), replace(plain, polarity=-1, offset=1.5, hiss=3),
                            replace(plain, rate=48000, clock=0.02), replace(plain, highpass=baud / 50)):
                with self.subTest(baud=baud, channel=channel):
                    audio = simulate.pager_audio(baud, [simulate.pocsag_bits(self.PAGES)] * 2, channel, self.random)
                    self.assertEqual(self.hear("pocsag", audio, channel.rate, f"baud={baud}"),
                                     [str(page) for page in self.PAGES] * 2)
        self.assert_same_under_any_schedule("pocsag", "input=in.wav", "baud=2400")

    def test_two_wrong_bits_in_every_word_are_corrected(self) -> None:
        bits = simulate.pocsag_bits(self.PAGES).copy()
        for start in range(576, len(bits), 32):
            bits[start + self.random.choice(32, 2, replace=False)] ^= 1
        self.assertEqual(self.read(bits), [str(page) for page in self.PAGES])

    def test_a_message_that_is_cut_says_so(self) -> None:
        bits = simulate.pocsag_bits([Page(8, "0123456789012345", 0, numeric=True)])
        self.assertEqual(self.read(bits[: 576 + 4 * 32 + 5]), ["8 0123456789 <lost>"])

    def test_weak_pages_are_right_or_marked(self) -> None:
        pages = [Page(8 * k + k % 8, simulate.words_of(self.random, 30)) for k in range(1, 401)]
        bursts = [simulate.pocsag_bits(pages[k:k + 5]) for k in range(0, len(pages), 5)]
        heard = self.hear("pocsag", simulate.pager_audio(1200, bursts, Channel(rate=9600, snr=5), self.random), 9600)
        whole = {line for line in heard if not line.endswith("<lost>")}
        self.assertLessEqual(whole, set(map(str, pages)))
        self.assertGreater(len(whole), len(pages) / 2)

    def test_a_weak_message_that_fades_at_a_sync_word_is_not_called_whole(self) -> None:
        bits = simulate.pocsag_bits([Page(14, "0123456789" * 3, 0, numeric=True)])[: 576 + 17 * 32]
        audio = simulate.pager_audio(1200, [bits, bits[:64]], Channel(snr=6), self.random)
        self.assertEqual(self.hear("pocsag", audio, 48000), ["14 012345678901234 <lost>"])

    def test_content_can_be_named(self) -> None:
        bits = simulate.pocsag_bits([Page(8, "U [12]", 3, numeric=True)])
        self.assertEqual(self.read(bits, "content=numeric"), ["8 U [12]"])

    def test_noise_gives_nothing(self) -> None:
        noise = self.random.normal(0, 3000, 2_000_000).astype("<i2")
        self.assertEqual(self.hear("pocsag", noise, 8000, "baud=2400"), [])


def fm(carrier: float, deviation: float, pitch: float, rate: float, seconds: float) -> Array:
    t = np.arange(int(rate * seconds)) / rate
    return np.asarray(np.exp(2j * np.pi * carrier * t + 1j * deviation / pitch * np.sin(2 * np.pi * pitch * t)))


def tone_in(x: Array, pitch: float, rate: float) -> tuple[float, float]:
    """The amplitude of a tone, and the RMS of the rest."""
    wave = np.exp(2j * np.pi * pitch * np.arange(len(x)) / rate)
    amplitude = 2 * np.mean(x * wave.conj())
    return float(abs(amplitude)), float(np.std(x - (amplitude * wave).real))


class Sound(ReceiverCase):
    def test_fm_receiver_at_any_rate(self) -> None:
        for rate, offset in (192e3, 0), (250e3, 10e3), (1.024e6, -300e3), (2.048e6, 0), (2.4e6, 250e3), (10e6, 3e6):
            with self.subTest(rate):
                neighbour = fm(offset + 300e3, 75e3, 700, rate, 0.1) * (rate > 1e6)
                (fm(offset, 60e3, 2000, rate, 0.1) + neighbour).astype("<c8").tofile("in.cf32")
                self.lines("fm_receiver", "input=in.cf32", f"rate={rate}", f"offset={offset}", "output=out.f32")
                audio = np.fromfile("out.f32", "<f4")
                self.assertEqual(len(audio), 4800)
                amplitude, rest = tone_in(audio[480:-480], 2000, 48000)
                self.assertAlmostEqual(amplitude, 0.8 / abs(1 + 2j * np.pi * 2000 * 75e-6), delta=0.005)
                self.assertLess(rest, 0.002)

    def test_scanner_opens_only_the_busy_channels(self) -> None:
        pitches = {0: 500, 7: 1000, 8: 1500, 15: 2000}
        air = sum(fm(100e3 + (k - 8) * 12.5e3, 2000, pitch, 1.024e6, 0.3) for k, pitch in pitches.items())
        (air + self.random.normal(0, 0.3, 2 * 307200).view(complex)).astype("<c8").tofile("in.cf32")
        self.lines("fm_scanner", "input=in.cf32", "rate=1.024e6", "offset=100e3", "output=out.f32")
        tracks = np.fromfile("out.f32", "<f4").reshape(-1, 16)[800:-400].T
        self.assertEqual([k for k, track in enumerate(tracks) if np.abs(track).max() > 1e-6], list(pitches))
        for k, pitch in pitches.items():
            amplitude, rest = tone_in(tracks[k], pitch, 8000)
            self.assertAlmostEqual(amplitude, 0.8 / abs(1 + 2j * np.pi * pitch * 750e-6), delta=0.02)
            self.assertLess(rest, amplitude / 8)

    def test_demo_plays_its_melody(self) -> None:
        self.lines("demo", "output=out.wav", "seconds=1")
        notes = np.fromfile("out.wav", "<i2")[-48000:].reshape(4, -1)
        np.testing.assert_allclose(4 * np.abs(np.fft.rfft(notes)).argmax(axis=1), [659, 659, 698, 784], atol=4)


if __name__ == "__main__":
    unittest.main()
