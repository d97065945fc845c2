"""A second machine: another world, behind a real sshd on loopback with keys and a configuration of its own."""

import contextlib
import os
import shlex
import shutil
import socket
import subprocess

import psutil

from splashdeck.api.client import open_client
from tests.support import real_agents
from tests.support.world import SPLASHDECK, World, wait_until

_ID = 4242
_OF_A_LOGIN = ("HOME", "PATH")


class Far(World):
    """`near` reaches it with `ssh box`. Its user's login shell is `shell`, and Splashdeck is in ~/.local/bin."""

    def __init__(self, near, shell):
        (root := near.root / "far").mkdir()
        super().__init__(root, near._launch)
        self.near, self.keys = near, root / "keys"
        self.keys.mkdir()
        for name in ("host", "user", "stranger"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.keys / name], check=True)
        self.installed = self.home / ".local/bin/splashdeck"
        self.installed.parent.mkdir(parents=True)
        self.installed.symlink_to(SPLASHDECK)
        self._sshd = self._listen(shell)
        # ssh finds the user's own files by the password database, whatever HOME says.
        ssh = near.program("ssh", f'exec {shutil.which("ssh")} -F {self.keys / "config"} "$@"', near.root / "ssh")
        near.env["PATH"] = f"{ssh.parent}:{near.env['PATH']}"
        self.know("host")
        self.configure_ssh()

    def _listen(self, shell):
        """As an ordinary user of a user namespace, for whom sshd needs no account and no folder of the system's."""
        places = f"{real_agents.TOOLS / 'openssh/bin'}:{os.environ['PATH']}:/usr/sbin"
        sshd = os.path.realpath(shutil.which("sshd", path=places))
        (passwd := self.keys / "passwd").write_text(f"far:x:{_ID}:{_ID}::{self.home}:{shell}\n")
        variables = " ".join(f"{name}={value}" for name, value in self.env.items() if name not in _OF_A_LOGIN)
        log = self.keys / "log"
        while True:
            with socket.create_server(("127.0.0.1", 0)) as free:
                self.port = free.getsockname()[1]
            settings = {
                "ListenAddress": f"127.0.0.1:{self.port}",
                "HostKey": self.keys / "host",
                "AuthorizedKeysFile": self.keys / "user.pub",
                "StrictModes": "no",
                "PidFile": "none",
                "SetEnv": f"{variables} PATH=/usr/bin:/bin",
            }
            (self.keys / "sshd_config").write_text("".join(f"{key} {value}\n" for key, value in settings.items()))
            user = ["--unshare-user", "--uid", str(_ID), "--gid", str(_ID), "--ro-bind", passwd, "/etc/passwd"]
            command = ["bwrap", "--dev-bind", "/", "/", *user, sshd, "-D", "-e", "-f", self.keys / "sshd_config"]
            with log.open("w") as file:
                process = subprocess.Popen(command, env=self.env, stdin=subprocess.DEVNULL, stdout=file, stderr=file)
            wait_until(lambda: process.poll() is not None or "Server listening" in log.read_text())  # noqa: B023
            if process.poll() is None:
                return process
            assert "Address already in use" in log.read_text(), log.read_text()

    def know(self, key):
        """Put this key, or none, in the near user's known_hosts."""
        line = f"[127.0.0.1]:{self.port} {(self.keys / f'{key}.pub').read_text()}" if key else ""
        (self.keys / "known_hosts").write_text(line)

    def configure_ssh(self, more="", key="user"):
        (self.keys / "config").write_text(
            f"Host box\n{more}\nHostName 127.0.0.1\nPort {self.port}\nUser far\nIdentityFile {self.keys / key}\n"
            f"IdentitiesOnly yes\nUserKnownHostsFile {self.keys / 'known_hosts'}\nGlobalKnownHostsFile none\n"
            "KexAlgorithms curve25519-sha256\n"
        )

    def save(self, name="box", command=None):
        """As `hosts add` would, without trying the link."""
        line = f"command = '''{shlex.join(map(str, command))}'''\n" if command else ""
        with self.near.config.open("a") as file:
            file.write(f'[hosts.{name}]\ntarget = "box"\n{line}')

    def relayed(self, name="box"):
        """A client of the near world that reaches this one."""
        self.near.daemon()
        return open_client(self.near.data, self.near.env, remote=name)

    def ssh_processes(self):
        found = []
        for process in psutil.Process(self.near.daemon().pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                found += [process] * (process.name() == "ssh")
        return found

    def close(self):
        self.near.close()
        try:
            super().close()
        finally:
            for process in psutil.Process(self._sshd.pid).children(recursive=True):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            self._sshd.kill()
            self._sshd.wait()


def far_from(near, shell="/bin/bash"):
    real_agents.require_offline()
    return contextlib.closing(Far(near, shell))
