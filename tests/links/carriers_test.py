"""Each kind of link carries a run, and ends it within five seconds when it is killed, cut or corrupted."""

import getpass
import os
import pty
import re
import select
import shutil
import signal
import socket
import subprocess
import threading
import tty
import unittest
from pathlib import Path

from command_case import ROOT, WEIR
from live_run import GARBLE, NEVER_RETURN, PRINT, LiveCase, comes_true, save, through


def script(name: str, body: str) -> None:
    Path(name).write_text(f"#!/bin/sh\n{body}\n")
    Path(name).chmod(0o755)


class Carrier(LiveCase):
    link = ""
    part = "weir-part"
    frozen_to_cut = "weir-part"

    def target(self) -> dict[str, object]:
        return {"kind": "host"}

    def begin(self) -> None:
        self.start(self.target())
        self.exchange()

    def test_a_whole_run(self) -> None:
        self.begin()
        for _ in range(3):
            self.exchange(5000)
        self.ends_well()

    def test_kill(self) -> None:
        self.begin()
        self.signal(self.part, signal.SIGKILL)
        self.ends_in_failure(self.link, "the link was lost")

    def test_cut(self) -> None:
        self.begin()
        self.signal(self.frozen_to_cut, signal.SIGSTOP)
        self.send([7])
        self.ends_in_failure(self.link, "the link is cut")

    def test_corrupt(self) -> None:
        self.begin()
        self.send([GARBLE])
        self.ends_in_failure(self.link, "a corrupt frame came from the part")


class Pipe(Carrier):
    link = "pipe"


class Semihosting(Carrier):
    link = "pipe to qemu-system-arm"
    part = frozen_to_cut = "qemu"

    def target(self) -> dict[str, object]:
        return {"kind": "cortex-m4"}


class Tcp(Carrier):
    link = "tcp 127.0.0.1"

    def target(self) -> dict[str, object]:
        return {"kind": "host", "tcp": "127.0.0.1"}

    def test_only_the_key_is_let_in(self) -> None:
        self.begin()
        (part,) = self.processes(self.part)
        shutil.copy(f"/proc/{part}/exe", "part")
        self.ends_well()
        with subprocess.Popen(["./part"], env={**self.environment, "WEIR_LISTEN": "127.0.0.1 0"}, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE) as listener:
            assert listener.stdout
            _, port, key = listener.stdout.readline().split()
            idle, wrong, right = (self.enterContext(socket.create_connection(("127.0.0.1", int(port)), 10)) for _ in range(3))
            wrong.sendall(key[:-1] + b"!")
            self.assertEqual(wrong.recv(1), b"")
            right.sendall(key)
            self.assertNotEqual(right.recv(1), b"")
            self.assertEqual(idle.recv(1), b"")
            right.close()

    def test_a_port_in_use_is_named(self) -> None:
        port = self.enterContext(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        self.start({"kind": "host", "tcp": port})
        self.ends(1, f"far (tcp 127.0.0.1:{port})", "Address already in use", seconds=120)


class Ssh(Carrier):
    """A real sshd on loopback, with keys, configuration and a home folder that last for one test."""

    link = "ssh board"
    frozen_to_cut = "ssh\n"

    def setUp(self) -> None:
        super().setUp()
        here = Path.cwd()
        for folder in ("bin", "home", "temporary"):
            Path(folder).mkdir()
        for key in ("host_key", "user_key"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        script("login", f'export HOME={here}/home TMPDIR={here}/temporary PATH={here}/bin:$PATH WEIR_TEST_MARK={self.mark}\n'
                        'cd; echo "Welcome to the board"; exec sh -c "$SSH_ORIGINAL_COMMAND"')
        Path("sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{port}\nHostKey {here}/host_key\nAuthorizedKeysFile {here}/user_key.pub\nPidFile none\n"
            f"StrictModes no\nUsePAM no\nPasswordAuthentication no\nPermitUserRC no\nForceCommand {here}/login\n")
        Path("known_hosts").write_text(f"[127.0.0.1]:{port} {Path('host_key.pub').read_text()}")
        Path("ssh_config").write_text(
            f"Host board\nHostName 127.0.0.1\nPort {port}\nUser {getpass.getuser()}\nIdentityFile {here}/user_key\n"
            f"IdentitiesOnly yes\nIdentityAgent none\nUserKnownHostsFile {here}/known_hosts\nBatchMode yes\n"
            "KexAlgorithms curve25519-sha256\n")
        script("bin/ssh", f'exec {shutil.which("ssh")} -F {here}/ssh_config "$@"')
        self.environment["PATH"] = f"{here}/bin:{os.environ['PATH']}"
        if os.getuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        self.sshd = self.enterContext(subprocess.Popen(["/usr/sbin/sshd", "-D", "-f", here / "sshd_config", "-E", here / "sshd.log"]))
        self.addCleanup(self.sshd.kill)
        self.assertTrue(comes_true(lambda: Path("sshd.log").exists() and "listening" in Path("sshd.log").read_text(), 30))

    def target(self) -> dict[str, object]:
        return {"kind": "host", "ssh": "board"}

    def test_the_log_is_shown_and_no_file_is_left(self) -> None:
        self.begin()
        self.send([PRINT])
        self.input.close()
        self.ends(0, "far: a line from printf")
        self.assertEqual([*Path("temporary").iterdir(), *Path("home").iterdir()], [])

    def test_ssh_starts_a_part_that_listens(self) -> None:
        self.start({**self.target(), "tcp": "localhost"})
        self.exchange()
        self.ends_well()

    def test_ctrl_c_drains(self) -> None:
        self.begin()
        os.killpg(self.process.pid, signal.SIGINT)
        self.ends(130)
        self.assertNotIn("error", Path("errors").read_text())

    def test_a_long_call_is_no_cut_and_does_not_outlive_the_host(self) -> None:
        self.begin()
        self.send([NEVER_RETURN])
        self.assertFalse(comes_true(self.process.poll, 4.5), "a long call was taken for a cut")
        self.process.kill()
        self.ends(-9)

    def test_a_refused_login_is_explained(self) -> None:
        Path("user_key.pub").unlink()
        self.start(self.target())
        self.ends(1, "Permission denied", "far (ssh board)", "ssh ended with status 255", seconds=120)

    def test_detach_installs_a_unit_that_runs_by_itself(self) -> None:
        for tool in ("systemctl", "loginctl"):
            script(f"bin/{tool}", f'echo {tool} "$@" >> {Path.cwd()}/calls')
        save("it's on.yaml", {"boxes": {"x": {"box": "values", "data": [4, 5], "type": "int"}, "p": {"box": "print"}}, "connect": ["x -> p"]})
        save("map.yaml", {"targets": {"far": self.target()}})
        command = [WEIR, "deploy", "it's on.yaml", "--map", "map.yaml", "--detach"]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=300)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("disable --now weir-it_s_on", done.stderr)
        self.assertEqual(Path("calls").read_text().splitlines(), [
            "loginctl enable-linger", "systemctl --user daemon-reload", "systemctl --user enable weir-it_s_on.service",
            "systemctl --user restart weir-it_s_on.service"])

        unit = Path("home/.config/systemd/user/weir-it_s_on.service").read_text().replace("%h", str(Path.cwd() / "home"))
        Path("checked.service").write_text(unit)
        subprocess.run(["systemd-analyze", "verify", "--recursive-errors=no", "./checked.service"], check=True)
        (program,) = re.findall('ExecStart="(.*)"', unit)
        self.assertEqual(subprocess.check_output([program], text=True), "4\n5\n")

        script("bin/systemctl", "echo 'Failed to connect to bus' >&2; exit 1")
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=300)
        self.assertEqual(done.returncode, 1)
        self.assertIn("far: Failed to connect to bus", done.stderr)


class Mpi(Carrier):
    """Two ranks over shared memory. mpirun listens on every interface, so it gets a network with only loopback."""

    link = "MPI rank 1"

    def setUp(self) -> None:
        super().setUp()
        self.launcher = ["unshare", "-n" if os.getuid() == 0 else "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh",
                         "mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--mca", "pml", "ob1",
                         "--mca", "btl", "self,vader", "--mca", "odls_base_sigkill_timeout", "0", "-n", "2"]
        self.environment["PATH"] += ":/usr/sbin"

    def target(self) -> dict[str, object]:
        return {"kind": "host", "rank": 1}


class Serial(LiveCase):
    """Firmware under QEMU, whose UART is joined to a pseudo-terminal by a cable that the test can spoil."""

    def setUp(self) -> None:
        super().setUp()
        self.near, terminal = pty.openpty()
        tty.setraw(terminal)
        self.mcu = {"kind": "cortex-m4", "serial": os.ttyname(terminal), "flash": 'cp "$image" flashing && mv flashing firmware.elf'}
        self.link = f"serial {os.ttyname(terminal)}"
        self.machine = ["-M", "mps2-an386"]
        self.is_cut = self.is_over = False
        self.spoil: set[str] = set()
        self.cable = threading.Thread(target=self.carry)
        self.cable.start()
        self.addCleanup(os.close, terminal)
        self.addCleanup(self.unplug)

    def unplug(self) -> None:
        self.is_over = True
        self.cable.join()

    def carry(self) -> None:
        if not comes_true(lambda: self.is_over or Path("firmware.elf").exists(), 300) or self.is_over:
            return
        far, uart = socket.socketpair()
        command = ["qemu-system-arm", *self.machine, "-display", "none", "-monitor", "none", "-kernel", "firmware.elf",
                   "-chardev", "stdio,id=uart", "-serial", "chardev:uart"]
        with far, uart, subprocess.Popen(command, stdin=uart.fileno(), stdout=uart.fileno()) as self.board:
            ways = {self.near: ("down", far.fileno()), far.fileno(): ("up", self.near)}
            while not self.is_over:
                for source in select.select(list(ways), [], [], 0.05)[0]:
                    way, sink = ways[source]
                    data = os.read(source, 4096)
                    if way in self.spoil:
                        self.spoil.clear()
                        data = data[:-1] + bytes([data[-1] ^ 4])
                    os.write(sink, b"" if self.is_cut else data)
            self.board.kill()
        os.close(self.near)

    def begin(self, verb: str = "deploy") -> None:
        self.start(dict(self.mcu), verb)
        self.exchange()

    def test_firmware_serves_run_after_run_but_no_other_graph(self) -> None:
        self.begin()
        self.exchange(3000)
        self.ends_well()
        self.mcu["flash"] = "false"
        self.begin("run")
        self.ends_well()

        said = self.weir("run", save("other.yaml", through(box="offset", by=1)), "--map", "map.yaml", status=1).stderr
        self.assertIn(f"far ({self.link}): the part was built from a different graph", said)
        self.assertIn("far: the flash command ended with status 1", self.weir("deploy", "graph.yaml", "--map", "map.yaml", status=1).stderr)

    def test_an_stm32(self) -> None:
        board = Path(shutil.copytree(ROOT / "targets/cortex_m/stm32f4", "netduino")) / "memory.ld"
        board.write_text(board.read_text().replace("16000000", "168000000"))  # QEMU starts it at full speed.
        self.mcu["board"] = "netduino"
        self.machine = ["-M", "netduinoplus2", "-serial", "null"]
        for verb in ("deploy", "run"):
            self.begin(verb)
            self.ends_well()

    def test_kill(self) -> None:
        self.begin()
        self.board.kill()
        self.ends_in_failure(self.link, "the link is cut")

    def test_unplug(self) -> None:
        self.begin()
        self.unplug()
        self.ends_in_failure(self.link, "the link was lost")

    def test_cut_and_mend(self) -> None:
        self.begin()
        self.is_cut = True
        self.ends_in_failure(self.link, "the link is cut")
        self.is_cut = False
        self.mcu["timeout"] = "30 s"  # The board must notice the cut first, and QEMU's clock lags on a busy machine.
        self.begin("run")
        self.ends_well()

    def test_corrupt_each_way(self) -> None:
        for verb, way, source in (("deploy", "up", "part"), ("run", "down", "host")):
            self.begin(verb)
            self.spoil.add(way)
            self.ends_in_failure(self.link, f"a corrupt frame came from the {source}")

    def test_a_missing_device_is_named(self) -> None:
        self.start({**self.mcu, "serial": "ttyNone"}, "run")
        self.ends(1, "far (serial ttyNone): cannot open it: No such file", seconds=120)


del Carrier

if __name__ == "__main__":
    unittest.main()
