"""Fetches Weir from a git URL, installs and packages it, deletes its source and build trees, and uses what is left.

Both builds are in folders just beneath the fetched sources, as `build` is beneath these, so ccache has their objects.
"""

import os
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from command_case import ROOT, CommandCase

HERE = Path(__file__).parent
JOBS = f"-j{len(os.sched_getaffinity(0))}"


def run(*command: object, status: int = 0, **variables: object) -> str:
    done = subprocess.run([str(word) for word in command], text=True, stdin=subprocess.DEVNULL, capture_output=True,
                          env=os.environ | {name: str(value) for name, value in variables.items()})
    assert done.returncode == status, f"{command} ended with {done.returncode}:\n{done.stdout[-3000:]}{done.stderr}"
    return done.stdout


class Installed(CommandCase):
    scratch: Path
    fetched_program_said: str

    @classmethod
    def setUpClass(cls) -> None:
        scratch = cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        origin, source = scratch / "origin", scratch / "trees/_deps/weir-src"
        shutil.copytree(ROOT, origin, ignore=lambda folder, names: [
            name for name in names if Path(folder) == ROOT and name.startswith(("build", "."))])
        for words in ["init", "-b", "main"], ["add", "."], ["commit", "-m", "Snapshot"]:
            run("git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@localhost", *words)

        options = ["-G", "Ninja", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache", *os.environ["WEIR_OPTIONS"].split()]
        fetch: list[object] = ["cmake", "-S", HERE / "consumer", f"-DWEIR_URL=file://{origin}", "-DWEIR_INSTALL=ON", *options]
        run(*fetch, "-B", scratch / "trees")
        fetched = source / "build"
        for folder in "generated", "_deps/weir-build":
            (fetched / folder).mkdir(parents=True)
        (fetched / "_deps/weir-build/generated").symlink_to(fetched / "generated")
        run(*fetch, "-B", fetched, f"-DFETCHCONTENT_SOURCE_DIR_WEIR={source}")
        run("cmake", "--build", fetched, JOBS, CCACHE_BASEDIR=source)
        cls.fetched_program_said = run("env", "-C", scratch, fetched / "embedding", HERE / "consumer/cubing.yaml",
                                       WEIR_CACHE=scratch / "first-cache")
        run("cmake", "--install", fetched, "--prefix", scratch / "first")
        (scratch / "first").rename(scratch / "moved")

        packaged = source / "build-package"
        run("cmake", "-S", source, "-B", packaged, "-DWEIR_TESTS=OFF", *options)
        run("cmake", "--build", packaged, JOBS, "--target", "package", CCACHE_BASEDIR=source)
        next(packaged.glob("weir_*.deb")).rename(scratch / "weir.deb")
        run("dpkg-deb", "--extract", scratch / "weir.deb", scratch / "unpacked")
        for tree in origin, scratch / "trees":
            shutil.rmtree(tree)

    def setUp(self) -> None:
        super().setUp()
        for project in "consumer", "firmware":
            shutil.copytree(HERE / project, project)
        os.environ["WEIR_CACHE"] = str(self.scratch / "cache")
        self.prefix = self.scratch / "unpacked/usr"

    def use_the_command(self, weir: Path) -> None:
        run(weir, "run", "demo", "seconds=0.05", "output=demo.wav")
        self.assertGreater(Path("demo.wav").stat().st_size, 2000)
        self.assertIn("upfirdn", run(weir, "boxes", "fir"))

        Path("x.f32").write_bytes(struct.pack("<2f", 2, 3))
        for options in (), ("--compile",):
            run(weir, "run", "consumer/cubing.yaml", "gain=2", "in=x.f32", "out=y.f32", *options)
            self.assertEqual(struct.unpack("<2f", Path("y.f32").read_bytes()), (16, 54))
            Path("y.f32").unlink()

        run(weir, "lab", "branch_c")
        Path("branch_c/branch_c.hpp").write_text(run(weir, "lab", "branch_c", "--solution"))
        run(weir, "lab", "branch_c", "--check")

        run(weir, "build", "consumer/cubing.yaml", "--target", "cortex-m4", "-o", "image")
        self.assertIn("ARM", run("readelf", "-h", "image/cubing.elf"))

    def test_the_package(self) -> None:
        self.use_the_command(self.prefix / "bin/weir")
        run(self.prefix / "bin/weir", "new", "box", "slope")
        run(self.prefix / "bin/weir", "test", "slope_test.cpp")
        for name in ("man/man1/weir.1", "bash-completion/completions/weir", "zsh/vendor-completions/_weir",
                     "fish/vendor_completions.d/weir.fish", "weir/graph.schema.json"):
            self.assertGreater((self.prefix / "share" / name).stat().st_size, 0)

    def test_its_dependencies(self) -> None:
        depends = run("dpkg-deb", "--field", self.scratch / "weir.deb", "Depends")
        names = {each.split()[0] for each in depends.split(",")}
        self.assertLessEqual({"g++", "libhwy-dev", "libsndfile1", "libsndfile1-dev", "libyaml-cpp-dev"}, names)
        run("dpkg-checkbuilddeps", "-I", "-d", depends.strip(), os.devnull)
        self.assertIn("Inst weir ", run("apt-get", "--simulate", "--no-install-recommends", "install", self.scratch / "weir.deb"))

    def test_fetched_then_installed_and_moved(self) -> None:
        self.assertEqual(self.fetched_program_said, "27 54\n")
        self.prefix = self.scratch / "moved"
        self.use_the_command(self.prefix / "bin/weir")
        self.test_pkg_config()

    def test_pkg_config(self) -> None:
        folder = next(self.prefix.rglob("weir.pc")).parent
        flags = run("pkg-config", "--cflags", "--libs", "weir", PKG_CONFIG_PATH=folder).split()
        run("g++", "-std=c++20", "consumer/embedding.cpp", *flags)
        self.assertEqual(run("./a.out", "consumer/cubing.yaml"), "27 54\n")

    def test_find_package_and_a_graph_that_is_generated_again(self) -> None:
        run("cmake", "-S", "consumer", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        run("cmake", "--build", "build", JOBS)
        self.assertEqual(run("build/embedding", "consumer/cubing.yaml"), "27 54\n")
        run("build/generated", status=54)
        header = Path("consumer/cube.hpp")
        header.write_text(header.read_text().replace("x * x * x", "x * x"))
        run("cmake", "--build", "build", JOBS, "--target", "generated")
        run("build/generated", status=18)

    def test_find_package_in_firmware(self) -> None:
        root = self.prefix / "share/weir"
        run("cmake", "-S", "firmware", "-B", "build", "-G", "Ninja", f"-Dweir_DIR={root}/cmake",
            "--toolchain", root / "cmake/toolchains/cortex-m4.cmake")
        run("cmake", "--build", "build", JOBS)
        self.assertIn("cubing_graph", run("arm-none-eabi-nm", "build/libapplication.a"))


unittest.main()
