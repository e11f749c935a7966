"""What the survey times. A row runs on each of its element types that the box accepts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from survey_peers import DTYPES, ITEM_BYTES, Block, Kernel, element_bytes, find, liquid_matrix

EVERY = " ".join(DTYPES)
SIZES = "float complex int16 byte"
RATE = 48000

UNTIMED = {"alsa_sink", "alsa_source", "button", "pace", "soapy_sink", "soapy_source", "tcp_sink", "tcp_source", "udp_sink", "udp_source"}
"""Paced by a clock, a person, a device or another program."""


@dataclass
class Row:
    box: str
    """As in a graph file, less `box:`. `$taps` is a table of `taps` numbers."""
    peers: Sequence[Block | Kernel] = ()
    types: str = EVERY
    inputs: str = "in"
    outputs: str = "out"
    shape: Sequence[int] = ()
    data: str = "signal"
    control: str = "half"
    """The table for a port named c."""
    before: Sequence[str] = ()
    """Boxes that make the input; their time is taken off."""
    taps: int = 0
    tap_type: str = "float"
    grows: float = 1
    """Bytes given for each byte taken."""
    library: str = ""
    """One that does nearly all the work of both the box and its counterpart."""

    @property
    def kind(self) -> str:
        return self.box.partition(",")[0]


def arithmetic() -> Iterator[Row]:
    yield Row("scale, by: 3", [Block("blocks.multiply_const_??", 3)])
    yield Row("offset, by: 3", [Block("blocks.add_const_??", 3)])
    pairs = {"add": "add_??", "subtract": "sub_??", "multiply": "multiply_??", "divide": "divide_??", "multiply_conj": "multiply_conjugate_??",
             "bit_and": "and_??", "bit_or": "or_??", "bit_xor": "xor_??", "multiply_q15": "", "greater": "", "less": "", "equal": ""}
    for box, block in pairs.items():
        products = [Kernel("volk_16ic_x2_multiply_16ic", "complex16")] * (box in ("multiply", "multiply_q15"))
        yield Row(box, [Block(f"blocks.{block}"), *products], inputs="in0 in1")
    yield Row("add", [Block("blocks.add_??")], "float", "in0 in1 in2 in3")
    for box in "maximum", "minimum":
        yield Row(box, [Block(f"blocks.{box[:3]}_??", 1, 1)], inputs="in0 in1")
    yield Row("reduce, op: add", [Block("blocks.add_??")], "float", "in0 in1 in2 in3")
    yield Row("make_complex", [Block("blocks.float_to_complex")], "float", "in0 in1")
    yield Row("make_complex", (), "int16", "in0 in1")
    yield Row("where", inputs="c in0 in1")
    for box, block in {"abs": "mag", "power": "mag_squared", "real": "real", "imag": "imag", "angle": "arg"}.items():
        yield Row(box, [Block(f"blocks.complex_to_{block}")], "complex")
        if box != "angle":
            yield Row(box, [Block("blocks.abs_??"), Kernel("volk_16ic_magnitude_16i", "complex16")] if box == "abs" else (), EVERY.replace("complex ", ""))
    yield Row("conj", [Block("blocks.conjugate_??")])
    yield Row("cis", [Block("analog.phase_modulator_?c", 1)], grows=2)
    yield Row("clip, low: 0, high: 1", [Block("analog.rail_??", 0, 1)])
    yield Row("logical_not", [Block("blocks.not_??")])
    for box in "above", "below":
        yield Row(f"{box}, level: 1", [Block("digital.binary_slicer_?b")])
    for box in "sqrt", "exp", "log2", "sin", "cos", "tanh":
        yield Row(box, [Kernel(f"volk_32f_{box}_32f")], data="positive")
    for box in "log", "log10":
        yield Row(box, [Block("blocks.nlog10_??")], data="positive")
    yield Row("pow, exponent: 0.3", [Kernel("volk_32f_s32f_power_32f")], data="positive")
    for box in "round", "floor", "ceil", "sign":
        yield Row(box, data="positive")
    conversions = {("float", "int16"): "float_to_short", ("float", "int"): "float_to_int", ("float", "byte"): "float_to_uchar",
                   ("int16", "float"): "short_to_float", ("int", "float"): "int_to_float", ("byte", "float"): "uchar_to_float",
                   ("float", "complex"): "float_to_complex", ("double", "int"): "", ("int64", "int16"): ""}
    for (start, end), block in conversions.items():
        yield Row(f"convert, to: {end}", [Block(f"blocks.{block}")], start, grows=element_bytes(end) / element_bytes(start))
    codes = {"complex": "32fc", "complex16": "16ic", "float": "32f", "double": "64f"}
    for start, end in ("complex", "complex16"), ("complex16", "complex"), ("double", "float"), ("float", "double"):
        yield Row(f"convert, to: {end}", [Kernel(f"volk_{codes[start]}_convert_{codes[end]}", start)], start, grows=element_bytes(end) / element_bytes(start))


def routing() -> Iterator[Row]:
    for box in "pass", "head, count: 1e15", "skip, count: 63", "trail, tokens: 64":
        yield Row(box, [Block("blocks.copy", ITEM_BYTES)], "float")
    yield Row("delay, tokens: 5", [Block("blocks.delay", ITEM_BYTES, 5)], "float")
    yield Row("discard", types="float", outputs="")
    yield Row("placeholder, consume: [1], produce: [1]", types="float", inputs="in0", outputs="out0")
    yield Row("pass_c", types="float", inputs="in c")
    yield Row("f_umerge", types="float", inputs="in0 in1")
    for n in 2, 3, 4, 10, 100:
        yield Row(f"keep, every: {n}", [Block("blocks.keep_one_in_n", ITEM_BYTES, n)], SIZES)
        yield Row(f"repeat, times: {n}", [Block("blocks.repeat", ITEM_BYTES, n)], SIZES, grows=n)
    for n in 2, 3, 4, 8:
        yield Row("deal", [Block("blocks.deinterleave", ITEM_BYTES)], SIZES, outputs=ports("out", n))
        yield Row("gather", [Block("blocks.interleave", ITEM_BYTES)], SIZES, inputs=ports("in", n))
    for control in "rarely", "half", "mostly":
        yield Row("valve", types=SIZES, inputs="in c", control=control)
        yield Row("branch_c", types=SIZES, inputs="in c", outputs="out0 out1", control=control)
        yield Row("merge_c", types=SIZES, inputs="in0 in1 c", control=control)
    for control in "rarely", "quarters":
        yield Row("branch_n", types=SIZES, inputs="in c", outputs=ports("out", 4), control=control)
        yield Row("merge_n", types=SIZES, inputs=ports("in", 4) + " c", control=control)


def ports(name: str, count: int) -> str:
    return " ".join(f"{name}{k}" for k in range(count))


def sources() -> Iterator[Row]:
    sine, gauss = find("analog.GR_SIN_WAVE"), find("analog.GR_GAUSSIAN")
    makers: dict[str, list[Block]] = {
        "values, data: [1, 2, 3]": [], "counter": [], "counter, period: 5": [],
        "noise": [Block("analog.noise_source_?", gauss, 1)],
        "tone, frequency: 440": [Block("analog.sig_source_?", RATE, sine, 440, 1)],
        "chirp, from: 20, to: 20e3, seconds: 1": []}
    for box, peers in makers.items():
        yield Row(f"{box}, rate: {RATE}, count: $count, type: $type", peers, "float complex int double", inputs="")
    yield Row("steering_vector, positions: [[0, 0], [0.05, 0]], azimuth: 60, frequency: 2000, count: $count", types="complex", inputs="", grows=2)
    yield Row("shift, frequency: 1000", [Block("blocks.rotator_??", 0.1)])
    yield Row("fm_demod, deviation: 5e3", [Block("analog.quadrature_demod_?f", 1)])


def frames() -> Iterator[Row]:
    for n in 4, 1024:
        yield Row(f"frame, size: {n}", [Block("blocks.stream_to_vector", ITEM_BYTES, n)], "float")
        yield Row(f"frame, size: {n}, hop: {n // 4}", types="float", grows=4)
        yield Row("unframe", [Block("blocks.vector_to_stream", ITEM_BYTES, n)], "float", shape=[n])
        yield Row(f"average, count: {n}", [Block("blocks.integrate_??", n)])
        yield Row("average, count: 16", [Block("blocks.integrate_??", 16, n)], shape=[n])
        for box in "sum", "mean", "max", "min", "argmax", "argmin":
            peer = Block("blocks.integrate_??", n) if box in ("sum", "mean") else Block(f"blocks.{box[-3:]}_??", n, 1)
            yield Row(box, [peer], shape=[n])
            yield Row(f"{box}, axis: 0", types="float", shape=[8, n])
        for box in "slice, start: 1, stop: -1", "pick, index: 1", "take, indices: [2, 0, 0]", "roll, by: 1", f"pad, to: {n + n // 2}", "reshape, shape: [2, -1]":
            yield Row(box, types="float", shape=[n])
        yield Row("fftshift", [Kernel("liquid.fft_shift", "complex", n)], "float complex", shape=[n])
        yield Row("split", types="float", shape=[n], outputs="out0 out1")
        yield Row("unstack, axis: -1", types="float", shape=[n, 2], outputs="out0 out1")
        yield Row("split_tiles, across: 2", types="float", shape=[8, n], outputs=ports("out", 4))
        yield Row("join_tiles, across: 2", types="float", shape=[8, n], inputs=ports("in", 4))
        for box in "concatenate", "stack":
            yield Row(box, types="float", shape=[n], inputs="in0 in1")
    for shape in [2, 512], [512, 2], [4, 4], [64, 64], [256, 256]:
        peers = [Kernel("liquid.matrixf_trans", "float", shape[0]), Kernel("liquid.matrixcf_hermitian", "complex", shape[0])]
        yield Row("transpose", peers if shape in ([4, 4], [64, 64]) else (), SIZES, shape=shape)
    yield Row("unlist", types="byte", before=["packetize, bytes: 256"])


def firs(count: int, up: int = 1, down: int = 1) -> Iterator[Row]:
    real, rates = [1 / count] * count, f", up: {up}" * (up > 1) + f", down: {down}" * (down > 1)
    forms = [("float", "fff", "float double int16"), ("float", "ccf", "complex complex16"), ("complex", "ccc", "complex"), ("complex", "fcc", "float")]
    for tap_type, letters, types in forms:
        if up > 1:
            peers = [Block(f"filter.rational_resampler_{letters}", up, down, real, stand_in=True)]
        else:
            peers = [Block(f"filter.{form}_filter_{letters}", down, real, stand_in=True)
                     for form in ["fir"] * (count < 300 * down or letters == "fcc") + ["fft"] * (count > 8)]
        yield Row("fir, taps: $taps" + rates, peers, types, taps=count, tap_type=tap_type, grows=up / down)


def filters() -> Iterator[Row]:
    for count in 3, 15, 63, 129, 200, 301, 513, 1025, 4097, 16385:
        yield from firs(count)
    for count, up, down in (15, 1, 3), (63, 1, 7), (301, 1, 5), (1025, 1, 3), (1025, 1, 25), (4097, 1, 7), (4097, 1, 125), (63, 3, 1), (301, 5, 7), (4097, 3, 2):
        yield from firs(count, up, down)
    for channels in 2, 16:
        for count in 63, 1025:
            yield Row("fir, taps: $taps", [Block("filter.fft_filter_fff", 1, [1 / count] * count)], "float", shape=[channels], taps=count)
    for count in 13, 1023:
        yield Row("correlate, pattern: $taps", [Block("filter.fft_filter_???", 1, [0.1] * count, stand_in=True)], taps=count)
    yield Row("pulse_compress, pulse: $taps", [Block("filter.fft_filter_???", 1, [0.1] * 127)], taps=127, shape=[1024])
    for order in 1, 2, 8:
        feed = [0.1] * (order + 1), [1] + [0.1] * order, False
        peers = [Block("filter.iir_filter_??d", *feed, stand_in=True)] + [Block("filter.single_pole_iir_filter_??", 0.1, stand_in=True)] * (order == 1)
        yield Row(f"iir, sections: {{butterworth: 3000, order: {order}}}", peers)
        yield Row(f"iir, sections: {{butterworth: 200, order: {order}}}", peers, "float int16", shape=[16])
    yield Row("dc_block, cutoff: 20", [Block("filter.dc_blocker_??", 32, False, stand_in=True)])
    for count in 4, 32, 1000, 20000:
        yield Row(f"moving_average, count: {count}", [Block("blocks.moving_average_??", count, 1 / count, stand_in=True)])
    for to in 8000, 44100, 48001, 96000:
        length = 32 * 64 * max(RATE // to, 1)
        yield Row(f"resample, to: {to}", [Block("filter.pfb_arb_resampler_??f", to / RATE, [0.01] * length, 32, stand_in=True)], grows=to / RATE)
    for channels in 4, 16, 1024:
        yield Row(f"channelize, channels: {channels}", [Block("filter.pfb_channelizer_??f", channels, [0.01] * 16 * channels, 1, ways=channels)])


def spectral() -> Iterator[Row]:
    for n in 4, 8, 12, 16, 24, 32, 64, 100, 1009, 1024, 4096, 65536:
        yield Row("fft", [Block("fft.fft_v?c", n, True, [], stand_in=True)], shape=[n], types=EVERY if n == 1024 else "complex")
        yield Row("rfft", [Block("fft.fft_v?c", n, True, [])], shape=[n])
    for n in 16, 1024:
        yield Row("fft, inverse: true", [Block("fft.fft_v?c", n, False, [])], "complex", shape=[n])
        yield Row("irfft", [Kernel("fftw.c2r", "complex", n // 2 + 1)], shape=[n // 2 + 1])
        yield Row("window", [Block("blocks.multiply_const_v??", [1] * n)], shape=[n])
        yield Row("power_spectrum", [Block("fft.fft_v?c", n, True, [0.5] * n)], shape=[n])
    yield Row("decibels", [Block("blocks.nlog10_??"), Kernel("volk_32fc_s32f_power_spectrum_32f", "complex")], data="positive")
    yield Row("mel, bands: 40", shape=[512], before=["power_spectrum"], types="float")
    yield Row("dct, count: 13", [Kernel("fftw.redft10", size=40)], shape=[40])


def arrays() -> Iterator[Row]:
    sensors = "positions: [[0, 0], [0.05, 0], [0, 0.05], [0.05, 0.05]]"
    spectra = ["transpose", "rfft"]
    for shape in [1024], [64, 256]:
        yield Row("cfar", shape=shape, data="positive")
    yield Row("peaks, count: 3, apart: 4", shape=[1024])
    yield Row("whiten", shape=[4, 257])
    yield Row("coherence, count: 16", shape=[4, 257])
    yield Row(f"steer, {sensors}, azimuth: 60", types="float", shape=[512, 4], before=spectra)
    yield Row(f"beam_scan, {sensors}", types="float", shape=[512, 4], before=[*spectra, "coherence, count: 16"])
    for n in 4, 8, 16, 24, 40, 64:
        yield Row("matmul", liquid_matrix("mul", n), shape=[n, n], inputs="in0 in1")
        yield Row("covariance", liquid_matrix("transpose_mul", n), shape=[n, n])
        yield Row("cholesky", liquid_matrix("chol", n), shape=[n, n], before=["covariance, loading: 1"])
        yield Row("solve", liquid_matrix("gjelim", n), shape=[n, n], inputs="in0 in1", before=["covariance, loading: 1"])


def radio() -> Iterator[Row]:
    tones = "tones: [-500, 500]"
    bursts = 'burst_search, pattern: "1010000101000000", chip_rate: 24e3, skip: 16, chips: 224'
    yield Row("agc", [Block("analog.agc2_??")])
    yield Row("squelch, level: -40", [Block("analog.pwr_squelch_??", -40)])
    yield Row("am_mod", grows=2)
    yield Row("am_demod", [Block("filter.dc_blocker_??", 32, False)])
    yield Row("fm_mod, deviation: 5e3", [Block("analog.frequency_modulator_?c", 0.6)], grows=2)
    yield Row("psk_mod", [Block("digital.chunks_to_symbols_?c", [1, -1])], "int", data="half", grows=2)
    yield Row("psk_mod, order: 8, differential: true", types="int", data="half")
    yield Row("psk_demod, order: 4", [Block("digital.constellation_decoder_?b", find("digital.constellation_qpsk")())])
    yield Row("pll, bandwidth: 50", [Block("analog.pll_carriertracking_??", 0.01, 1, -1)])
    yield Row("costas, order: 4, bandwidth: 50", [Block("digital.costas_loop_??", 0.01, 4)])
    yield Row("symbol_sync, baud: 12000", [Block("digital.symbol_sync_??", find("digital.TED_GARDNER"), 4, 0.01)])
    yield Row(f"fsk_filters, {tones}, baud: 1200", [Block("filter.fir_filter_???", 1, [0.1] * 81)], grows=2)
    yield Row(f"fsk_slicer, {tones}, memories: [0, 0.7], twists: [0]", types="complex", shape=[2])
    yield Row("level_slicer, spans: [16, 256], sharpen: [0, 0.15]")
    yield Row(bursts, data="positive")
    yield Row("manchester_slicer", shape=[224, 8], data="positive")


def protocols() -> Iterator[Row]:
    packets = "packetize, bytes: 256"
    yield Row("pack_bits", [Block("blocks.pack_k_bits_bb", 8)], "int", data="half")
    yield Row("unpack_bits", [Block("blocks.unpack_k_bits_bb", 8)], "byte", grows=32)
    yield Row("nrzi_encode", [Block("digital.diff_encoder_bb", 2)], "int", data="half")
    yield Row("nrzi_decode", [Block("digital.diff_decoder_bb", 2)], "int", data="half")
    for box, block in ("scramble", "scrambler"), ("descramble", "descrambler"), ("randomize", "additive_scrambler"):
        yield Row(f"{box}, delays: [12, 17]", [Block(f"digital.{block}_bb", 0x21, 1, 16)], "int", data="half")
    word = "00011010110011111111110000011101"
    yield Row(f'sync_search, word: "{word}", bytes: 223, errors: 3', [Block("digital.correlate_access_code_bb", word, 3)], "int", data="half")
    yield Row(packets, types="byte")
    yield Row("depacketize", types="byte", before=[packets])
    for box in "crc_append", "crc_check":
        yield Row(f"{box}, kind: crc32", [Kernel(name, "byte", 256) for name in ("digital.crc", "liquid.crc_generate_key")], "byte", before=[packets])
    yield Row("hdlc_frame", types="byte", before=[packets], grows=33)
    yield Row("hdlc_deframe", [Block("digital.hdlc_deframer_bp", 2, 4092)], "int", data="half")
    yield Row("adsb_deframe", types="float", shape=[112, 8])
    yield Row("pocsag_deframe", types="float")


def files() -> Iterator[Row]:
    real = ["f32", "f64", "i32", "i16", "i8", "u8", "wav", "wav, bits: 16", "wav, bits: 24", "flac, bits: 16", "npy", "csv", "txt"]
    sounds = {"wav": ("WAV", "FLOAT"), "wav, bits: 16": ("WAV", "PCM_16"), "flac, bits: 16": ("FLAC", "PCM_16")}
    for element, formats in ("float", real), ("complex", ["cf32", "cs16", "cs8", "cu8", "sigmf-data", "npy", "txt"]):
        for each in formats:
            writers, readers = [], []
            if each in ("f32", "cf32"):
                writers = [Block("blocks.file_sink", ITEM_BYTES, "peer")]
                readers = [Block("blocks.file_source", ITEM_BYTES, f"file.{each}", True)]
            if each in sounds:
                container, samples = (find(f"blocks.FORMAT_{name}") for name in sounds[each])
                writers = [Block("blocks.wavfile_sink", "peer", 1, RATE, container, samples, False)]
                readers = [Block("blocks.wavfile_source", f"file.{each.partition(',')[0]}", True)]
            library = "libFLAC" * each.startswith("flac")
            yield Row(f"write, path: file.{each}", writers, element, outputs="", library=library)
            yield Row(f"read, path: file.{each}", readers, element, inputs="", library=library)
    yield Row("write, path: '-', format: f32", types="float", outputs="")
    yield Row("read, path: '-', format: f32", types="float", inputs="")
    yield Row("plot, path: picture.svg", types="float complex", outputs="")
    yield Row("print", outputs="")
    for each in "csv", "json", "hex":
        yield Row(f"print, format: {each}", types="int", outputs="", shape=[8])


FAMILIES = {family.__name__: list(family()) for family in (arithmetic, routing, sources, frames, filters, spectral, arrays, radio, protocols, files)}
