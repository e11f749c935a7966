"""Times every standard box beside its counterpart, or else a copy of as many bytes. Run through ./dev bench survey.

With arguments, only the rows that have every word: `filters`, `fir complex`, `1025`.

Times are processor time, so a busy machine changes them little. Ours is a whole `weir run` on one thread, less its
start-up and any boxes that make its input. The counterpart's is the time inside its work function, plus our time to feed it.

A row is bound by memory if it is within 1.5 times a copy of the same bytes, fed in the same way. For a file the copy is a
plain `write` or `read` of it. A row may instead share a library with its counterpart. Neither excuses one under 0.9x.
"""

import math
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from measure import WEIR, least_time, timed
from survey_peers import DTYPES, element_bytes, file_time, np
from survey_rows import FAMILIES, RATE, UNTIMED, Row

TABLE = 1 << 14
COPY = "keep, every: 1"
"""One memcpy, from a queue to another."""
CONTROLS = {"rarely": [0.99, 0.01], "half": [0.5, 0.5], "mostly": [0.01, 0.99], "quarters": [0.25] * 4}
EXTENSIONS = {"float": "f32", "complex": "cf32", "double": "f64", "int": "i32", "int64": "npy", "int16": "i16", "complex16": "cs16", "byte": "u8"}


class Refused(Exception):
    """The graph is wrong, as when a box does not take the type."""


def table(data: str, element: str, count: int = 0) -> Any:
    random, dtype = np.random.default_rng(1), np.dtype(DTYPES[element])
    if data in CONTROLS:  # Too long for a branch predictor to learn.
        return random.choice(len(CONTROLS[data]), 4 * TABLE, p=CONTROLS[data]).astype(dtype.base)
    x = random.uniform(0.01 if data == "positive" else -1, 1, (count or TABLE, 2))
    if dtype.base.kind in "iu":
        return ((x * 100).astype(int) | 1).astype(dtype.base)[:, :2 if dtype.shape else 1].squeeze()
    return ((x @ [1, 1j] if dtype.kind == "c" else x[:, 0]) / (count or 1)).astype(dtype)


@cache
def table_file(data: str, element: str, count: int = 0) -> str:
    path = f"{data}{count}.{EXTENSIONS[element]}"
    if path.endswith("npy"):
        np.save(path, table(data, element, count))
    else:
        table(data, element, count).tofile(path)
    return f"{{file: {path}}}"


def graph(row: Row, element: str) -> str:
    box = row.box.replace("$taps", table_file("signal", row.tap_type, row.taps)).replace("$type", element)
    boxes, chains = {"it": box}, []
    for port in row.inputs.split():
        source = (table_file(row.control, "int"), "int") if port == "c" else (table_file(row.data, element), element)
        steps = ["values, data: {}, type: {}, rate: {}, count: $count".format(*source, RATE)]
        steps += [f"frame, size: {n}" for n in reversed(row.shape)] + list(row.before)
        names = [f"{port}_{k}" for k in range(len(steps))]
        boxes |= zip(names, steps)
        chains.append(" -> ".join([*names, f"it.{port}"]))
    for port in row.outputs.split():
        boxes[port] = "discard"
        chains.append(f"it.{port} -> {port}")
    return ("params: {count: 0}\nboxes:\n" + "".join(f"  {name}: {{box: {text}}}\n" for name, text in boxes.items())
            + "connect:\n" + "".join(f"  - {chain}\n" for chain in chains))


def run(text: str, count: int, piped: bytes = b"") -> float:
    """Processor seconds. Standard input and output are pipes."""
    Path("row.yaml").write_text(text)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([WEIR, "run", "row.yaml", f"count={count}", "--threads", "1"], input=piped, capture_output=True)
    if done.returncode:
        raise (Refused if done.returncode == 2 else RuntimeError)(f"{text}{done.stderr.decode()}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def file_of(row: Row) -> Path | None:
    return Path(found[1]) if (found := re.search(r"path: (file\.[\w-]+)", row.box)) else None


def our_time(row: Row, element: str, counts: list[int]) -> float:
    """Nanoseconds for an element of the first input. `counts` gets the length of each run."""

    def whole(count: int) -> float:
        again = counts[-1:] == [count]
        counts.append(count)
        if row.kind != "read":
            if file := file_of(row):
                file.unlink(missing_ok=True)  # Or the run would pay to free the last one's pages.
            return run(graph(row, element), count)
        reader = graph(replace(row, box=re.sub(r", bits: \d+", "", row.box)), element)
        if "'-'" in row.box:
            return run(reader, count, bytes(count * element_bytes(element)))
        if not again:
            run(graph(Row(row.box.replace("read", "write"), outputs=""), element), count)
        return run(reader, count)

    start_up = min(whole(1), whole(1))
    token = math.prod(row.shape)
    least = 1 << 20 if row.kind == "read" else 1 << 16  # A reader looks over the start of its file twice.
    return least_time(lambda count: whole(count) - start_up, max(0.012, 2 * start_up), unit=token * math.ceil(least / token))


@cache
def byte_time(box: str) -> float:
    """Nanoseconds a byte, from the table through this box."""
    return min(our_time(Row(box, outputs="out" * (box != "discard")), "float", []) for _ in range(3)) / 4


@dataclass
class Result:
    """Times are nanoseconds for an element."""

    family: str
    name: str
    ours: float
    copying: float
    theirs: float
    against: str
    library: str

    @property
    def ratio(self) -> float:
        return (self.theirs if self.against else self.copying) / self.ours

    @property
    def verdict(self) -> str:
        if self.against and self.ratio >= 2:
            return "at 2x or more"
        if self.against and self.ratio < 0.9:
            return "short"
        if self.ours < 1.5 * self.copying:
            return "bound by memory"
        if self.library:
            return "bound by the same library"
        return "short" if self.against else "slower than a copy"


def measure(family: str, name: str, row: Row, element: str) -> Result:
    counts: list[int] = []
    ours = our_time(row, element, counts)
    inputs = row.inputs.split()
    taken = sum(4 if port == "c" else element_bytes(element) for port in inputs)
    feeding = taken * byte_time("discard")
    if row.before:
        making = len(inputs) * our_time(replace(row, box="discard", inputs="in", outputs=""), element, [])
        ours = feeding + max(ours - making, 0)
    copying = feeding + max(taken, (taken or element_bytes(element)) * row.grows) * (byte_time(COPY) - byte_time("discard"))
    if file := file_of(row):
        size = file.stat().st_size
        copying = feeding + size / counts[-1] * file_time(str(file) if row.kind == "read" else "plain", size, row.kind == "read")
    fed = "byte" if family == "protocols" else element  # GNU Radio keeps a bit in a byte.
    times = [(feeding + peer.nanoseconds(fed, partial(table, row.data), len(inputs), len(row.outputs.split())), peer.title(fed))
             for peer in row.peers if peer.title(fed)]
    return Result(family, name, ours, copying, *min(times, default=(0.0, "")), row.library)


def settled(family: str, name: str, row: Row, element: str) -> Result:
    """A row that falls short is timed again, and each side keeps its best."""
    first = measure(family, name, row, element)
    if first.verdict != "short":
        return first
    second = measure(family, name, row, element)
    return replace(first, ours=min(first.ours, second.ours), theirs=min(first.theirs, second.theirs), copying=min(first.copying, second.copying))


def name_of(row: Row, element: str) -> str:
    box = re.sub(r", (\w+: \$(count|type)|rate: \d+|positions: .*]])", "", row.box).replace("$taps", f"{row.taps}{'c' * (row.tap_type == 'complex')}")
    ways = max(len(row.inputs.split()), len(row.outputs.split()))
    extras = [f"{ways}-way"] * (ways > 2) + [row.control] * ("c" in row.inputs.split()) + ["x".join(map(str, row.shape))] * bool(row.shape)
    return " ".join([re.sub("[,:{}]", "", box)[:44], element, *extras])


def report(results: list[Result]) -> None:
    results = sorted(results, key=lambda r: r.ratio)
    alone, matched = [r for r in results if not r.against], [r for r in results if r.against]
    for title, part in ("a copy", alone), ("a counterpart", matched):
        print(f"\nSpeed against {title}, worst first; * is bound by memory or by the same library")
        for r in part:
            print(f"{r.ratio:7.2f}{'*' if r.verdict.startswith('bound') else ' '} {r.ours:8.3f} ns  {r.name:56} {r.against}")
    print()
    for family in FAMILIES:
        if part := [r for r in matched if r.family == family]:
            print(f"{family}: median {statistics.median(r.ratio for r in part):.1f}x; {sum(r.verdict == 'short' for r in part)} of {len(part)} short")
    print(f"\n{len(results)} rows. Not timed, since something else sets their pace: {', '.join(sorted(UNTIMED))}.")
    for title, part in ("a counterpart", matched), ("none", alone):
        counts = Counter(r.verdict for r in part)
        print(f"{len(part)} have {title}: {', '.join(f'{count} {verdict}' for verdict, count in sorted(counts.items()))}.")
    for r in [r for r in matched if r.verdict == "short"][:10]:
        print(f"  {r.ratio:.2f}x {r.against}: {r.name}, which takes {r.ours / r.copying:.1f} times a copy's time")


def main(words: set[str]) -> int:
    catalogue = set(re.findall(r"^### (\w+)", timed([WEIR, "boxes", "--markdown"])[1].partition("## table designs")[0], re.M))
    faults = [f"{box} has no row" for box in sorted(catalogue - UNTIMED - {row.kind for rows in FAMILIES.values() for row in rows})]
    results = []
    for family, rows in FAMILIES.items():
        for row in rows:
            refusals = []
            for element in row.types.split():
                name = name_of(row, element)
                try:
                    if words <= {family, *name.split()}:
                        results.append(settled(family, name, row, element))
                except Refused as refusal:
                    refusals.append(str(refusal))
            faults += refusals[:len(refusals) == len(row.types.split())]
    report(results)
    print(*faults, sep="\n", file=sys.stderr)
    return int(bool(faults) or not results)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        sys.exit(main(set(sys.argv[1:])))
