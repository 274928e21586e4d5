"""A real OpenSSH server on loopback, set up as the guide for teachers says."""

import getpass
import grp
import os
import re
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest

from support.terminal import SKIP, TUTOR, RealTerminal, wait_for

SSHD = shutil.which("sshd", path="/usr/sbin:/usr/local/sbin:/usr/bin")
GUIDE = (Path(__file__).parents[2] / "docs" / "serving-a-class.md").read_text("utf-8")


def sshd_can_give_a_terminal():
    """Only root can hand one to the group tty, where the system has not done so itself."""
    ends = os.openpty()
    group = grp.getgrgid(os.fstat(ends[1]).st_gid).gr_name
    for end in ends:
        os.close(end)
    return os.geteuid() == 0 or group == "tty"


pytestmark = [
    pytest.mark.skipif(not SSHD or not shutil.which("ssh"), reason="needs OpenSSH's sshd and ssh"),
    pytest.mark.skipif(not sshd_can_give_a_terminal(), reason="on this system sshd must be root to give a terminal"),
]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def serve(tmp_path):
    """Starts a server with these further settings, and gives the command that logs in to it."""
    servers = []

    def serve(settings=""):
        for key in ("host", "student"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / key], check=True)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        (tmp_path / "known").write_text(f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
        (tmp_path / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{port}\nHostKey {tmp_path}/host\nAuthorizedKeysFile {tmp_path}/student.pub\n"
            "PidFile none\nStrictModes no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
            f"SetEnv HOME={tmp_path} XDG_DATA_HOME={tmp_path}/data\n{settings}"
        )
        if os.geteuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)  # run as root, sshd insists on this empty folder
        servers.append(subprocess.Popen([SSHD, "-D", "-e", "-f", tmp_path / "sshd_config"]))
        wait_for(lambda: listens(port))
        options = ["-F", "none", "-o", f"UserKnownHostsFile={tmp_path}/known", "-o", "IdentitiesOnly=yes"]
        options += ["-o", "SendEnv=LC_ALL", "-i", f"{tmp_path}/student", "-p", str(port)]
        return ["ssh", "-tt", *options, f"{getpass.getuser()}@127.0.0.1"]

    yield serve
    for server in servers:
        server.terminate()
        server.wait()


def test_the_page_and_the_answer_outlast_a_lost_connection(serve):
    login = serve()
    with RealTerminal(*login, f"{TUTOR} learn confidence") as screen:
        screen.shows("page 1 of")
        screen.send(SKIP * 3)
        screen.shows("97.5% upper limit")
        screen.send("3 + 1.96\r")
        screen.shows("Right")
        screen.child.kill(signal.SIGKILL)
    with RealTerminal(*login, f"{TUTOR} learn") as screen:
        screen.shows("Confidence limits", "page 4 of", "3 + 1.96", "Right")


def guides_settings():
    settings = re.search("```sshd_config\n(.*?)```", GUIDE, re.S)[1]
    return settings.replace("/opt/tui-infer/bin/tui-infer", TUTOR).replace("students", grp.getgrgid(os.getgid())[0])


def test_the_guides_settings_keep_a_student_to_one_folder(serve, tmp_path):
    (tmp_path / "diary.txt").write_text("# mine\n")
    with RealTerminal(*serve(guides_settings())) as screen:
        screen.shows("A five-minute tour")
        screen.send("knormal-mean\r")
        screen.shows("0.7001 to 2.46")
        screen.send("\x0f~/diary.txt\r\x0f\r")
        screen.shows("leads outside")
        screen.send("\x15mean.txt\r")
        screen.shows("Saved to")
    assert (tmp_path / "diary.txt").read_text() == "# mine\n"
    assert "0.7001 to 2.46" in (tmp_path / "statistics" / "mean.txt").read_text("utf-8")


def test_the_guides_settings_take_a_student_to_the_tutor_that_suits(serve):
    login = serve(guides_settings())
    with RealTerminal(*login) as screen:
        screen.shows("A five-minute tour", "○○")
        screen.send("\x1a")
        screen.shows("no shell to go back to")
        screen.send("q")
        assert screen.ends() == 0
    with RealTerminal(*login, LC_ALL="C") as screen:
        screen.shows("A five-minute tour", "help")
        assert screen.written.isascii()
    with RealTerminal(*login, TERM="dumb") as screen:
        screen.shows("Course map.", "map>")
        assert b"\x1b" not in screen.written
