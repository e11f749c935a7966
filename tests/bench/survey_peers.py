"""The survey's counterparts. Only their own arithmetic is timed: no scheduler, source or sink."""

import importlib
import os
import time
from dataclasses import dataclass
from typing import Any

from measure import BUILD, least_time, timed

os.environ |= {"GR_CONF_PERFCOUNTERS_ON": "True", "GR_CONF_LOG_LOG_LEVEL": "error"}
np: Any = importlib.import_module("numpy")
DTYPES = {"float": "f4", "complex": "c8", "double": "f8", "int": "i4", "int64": "i8", "int16": "i2", "complex16": "2i2", "byte": "u1"}
LETTERS = {"float": "f", "complex": "c", "int": "i", "int16": "s", "byte": "b"}
ITEM_BYTES = object()
"""Stands for the size of the row's element, among a block's arguments."""


def element_bytes(element: str) -> int:
    return int(np.dtype(DTYPES[element]).itemsize)


def find(name: str) -> Any:
    module, _, member = name.partition(".")
    return getattr(importlib.import_module(f"gnuradio.{module}"), member, None)


class Block:
    """A GNU Radio block; `?` in its name is the element's letter. With `stand_in`, its float or complex form serves for other types.

    With `ways`, it takes and gives that many streams for each of ours, which are dealt at no cost.
    """

    def __init__(self, name: str, *arguments: object, stand_in: bool = False, ways: int = 1) -> None:
        self.name, self.arguments, self.stand_in, self.ways = name, arguments, stand_in, ways

    def element(self, element: str) -> str:
        return ("complex" if "complex" in element else "float") if self.stand_in else element

    def title(self, element: str) -> str:
        """Empty where there is no such block."""
        element = self.element(element)
        name = self.name.replace("?", LETTERS.get(element, "?"))
        return name if element in LETTERS and find(name) else ""

    def nanoseconds(self, element: str, table: Any, inputs: int, outputs: int) -> float:
        element = self.element(element)
        size = element_bytes(element)
        samples = table(element)

        def work(count: int) -> float:
            block = find(self.title(element))(*(size if each is ITEM_BYTES else each for each in self.arguments))
            top = find("gr.top_block")()
            streams = outputs * self.ways if block.output_signature().max_streams() else 0
            given = block.output_signature().sizeof_stream_item(0) if streams else 0
            item = block.input_signature().sizeof_stream_item(0) if inputs else given
            head = find("blocks.head")(item, max(count * size // item // self.ways, 1))
            source = find(f"blocks.vector_source_{LETTERS[element]}")(np.resize(samples, max(len(samples) * size // item, 1) * item // size), True, item // size)
            top.connect(source if inputs else block, head)
            for port in range(inputs * self.ways):
                top.connect(head, (block, port))
            sink = find("blocks.null_sink")(given) if streams else None
            for port in range(streams):
                top.connect((block, port) if inputs else head, (sink, port))
            top.run()
            return float(block.pc_work_time_total()) / 1e9

        return least_time(work, enough=0.003, most=1 << 22, unit=1 << 20)


@dataclass
class Kernel:
    """One of those in peers/kernels.cpp, for one element type."""

    name: str
    element: str = "float"
    size: int = 0

    def title(self, element: str) -> str:
        return self.name if element == self.element else ""

    def nanoseconds(self, element: str, table: Any, inputs: int, outputs: int) -> float:
        return float(timed([BUILD / "tests/bench/peers/peer_kernels", self.name, self.size])[1])


def liquid_matrix(operation: str, order: int) -> list[Kernel]:
    return [Kernel(f"liquid.matrixf_{operation}", "float", order), Kernel(f"liquid.matrixcf_{operation}", "complex", order)]


def file_time(path: str, size: int, reading: bool) -> float:
    """Nanoseconds a byte for the system alone to write a new file of this size, or to read it."""
    block = bytearray(1 << 17)

    def seconds(count: int) -> float:
        if not reading and os.path.exists(path):
            os.remove(path)
        start = time.thread_time()
        with open(path, "rb" if reading else "wb", buffering=0) as file:
            for _ in range(count):
                os.readv(file.fileno(), [block]) if reading else file.write(block)
        return time.thread_time() - start

    blocks = max(size // len(block), 1)
    return min(seconds(blocks) for _ in range(3)) / (blocks * len(block)) * 1e9
