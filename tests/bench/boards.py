"""Bytes and instructions on Cortex-M4, under QEMU."""

import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HERE = ROOT / "tests/bench/boards"
EXAMPLE = ROOT / "docs/examples/firmware"


def output_of(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL,
                          text=True).stdout


def build(graph: str, folder: Path, *settings: str) -> str:
    return output_of(ROOT / "build/weir", "build", HERE / f"{graph}.yaml", *settings, "--target", "cortex-m4", "-o", folder / graph)


with tempfile.TemporaryDirectory() as name:
    scratch = Path(name)
    print("branch and merge, as a library:", *build("switch", scratch, "--library").splitlines()[1:3], sep="\n  ")
    print("as a program:", *build("switch", scratch / "program").splitlines()[1:3], sep="\n  ")
    for source in (HERE / "main.cpp", EXAMPLE / "board.cpp", EXAMPLE / "board.hpp"):
        shutil.copy(source, scratch)
    project = (EXAMPLE / "CMakeLists.txt").read_text().replace("meter", "chain")
    for taps, push in ((64, 256), (64, 64), (32, 64), (16, 256), (16, 64)):
        build("chain", scratch, "--library", f"taps={taps}", "--granularity", "64")
        (scratch / "CMakeLists.txt").write_text(f"{project}target_compile_definitions(firmware PRIVATE TAPS={taps} PUSH={push})\n")
        output_of("cmake", "-S", scratch, "-B", scratch / "build", "-G", "Ninja")
        output_of("cmake", "--build", scratch / "build")
        graph, hand = map(int, output_of("qemu-system-arm", "-M", "mps2-an386", "-display", "none", "-semihosting", "-icount",
                                         "shift=0", "-kernel", scratch / "build/firmware").split())
        print(f"4 filters of {taps} taps, pushed {push} at a time: {graph} instructions for 64 samples, {hand} by hand: {graph / hand - 1:+.1%}")
