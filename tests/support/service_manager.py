"""Stands in for `systemctl` and `launchctl`, which need a login. It runs what the real file says, and never restarts.

Arguments: a folder for its state, and then the real program's.
"""

import os
import shlex
import signal
import sys
import time
from pathlib import Path

folder, *words = sys.argv[1:]
verb, *rest = [word for word in words if not word.startswith("--")]


def read(name):
    try:
        with Path(folder, name).open() as file:
            return file.read()
    except FileNotFoundError:
        return ""


def write(name, text):
    with Path(folder, name).open("w") as file:
        file.write(text)


def pid():
    try:
        with Path(f"/proc/{read('pid') or 'none'}/stat").open() as file:
            return 0 if file.read().rpartition(") ")[2][0] == "Z" else int(read("pid"))
    except (FileNotFoundError, ProcessLookupError):
        return 0


def start():
    if pid():
        return
    with Path(read("file")).open("rb") as file:
        if file.name.endswith(".plist"):
            import plistlib

            keys = plistlib.load(file)
            command, env = keys["ProgramArguments"], keys["EnvironmentVariables"]
        else:
            lines = [line.partition("=") for line in file.read().decode().splitlines()]
            (command,) = [shlex.split(value) for key, _, value in lines if key == "ExecStart"]
            env = dict(shlex.split(value)[0].split("=", 1) for key, _, value in lines if key == "Environment")
    quiet = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in range(3)]
    env["HOME"] = os.environ["HOME"]
    write("pid", str(os.posix_spawn(command[0], command, env, file_actions=quiet, setsid=True)))


match verb:
    case "show":
        print(f"FragmentPath={read('file')}\nUnitFileState={'enabled' if read('file') else ''}\nMainPID={pid()}")
    case "print" if rest[0].count("/") == 2:
        print(f"{rest[0]} = {{\n\tpath = {read('file')}\n" + f"\tpid = {pid()}\n" * bool(pid()) + "}")
        sys.exit(0 if read("file") else 113)
    case "enable" if "--user" in words:
        write("file", rest[0])
    case "bootstrap":
        write("file", rest[1])
        start()
    case "start" | "kickstart":
        start()
    case "stop" | "kill" | "bootout" | "disable":
        if verb != "disable" and pid():
            os.kill(pid(), signal.SIGTERM)
        while verb == "stop" and pid():
            time.sleep(0.02)
        if verb in ("bootout", "disable"):
            write("file", "")
