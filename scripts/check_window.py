"""Tries the desktop window as a user would, on a display and a session bus of its own. Linux only.

    python scripts/check_window.py [FOLDER FOR PICTURES]

Run it as an ordinary user, with a Python that has the extra `desktop` and jsonschema. It needs the programs in NEEDED.
"""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import psutil
from websockets.sync.client import connect

sys.path.insert(0, str(Path(__file__).parent.parent))

from splashdeck.api.launcher import stop_daemon
from splashdeck.system import instance
from tests.support import steps
from tests.support.world import World, wait_until

NEEDED = ("Xvfb", "openbox", "dbus-daemon", "dunst", "dunstctl", "gio", "xdotool", "wmctrl", "xclip", "import")
BUS_RULES = (
    '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>'
)
DRAFT = "Then add a test for an empty basket"


class Desk:
    """A display with a window manager and a notification daemon, and a user's hands."""

    def __init__(self, world, stack, pictures):
        self.world, self.stack, self.pictures = world, stack, pictures
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.opened = world.root / "opened"
        world.env |= {
            "QTWEBENGINE_REMOTE_DEBUGGING": f"127.0.0.1:{self.port}",
            "BROWSER": str(world.program("browser", f'echo "$1" >> {self.opened}')),
            "XDG_RUNTIME_DIR": tempfile.mkdtemp(dir=world.root),
        }
        if os.geteuid() == 0:
            world.env["QTWEBENGINE_DISABLE_SANDBOX"] = "1"
        screen = self.serve("Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset")
        world.env["DISPLAY"] = f":{screen.stdout.readline().strip()}"
        address = f"unix:path={world.root}/bus"
        (config := world.root / "bus.conf").write_text(f"<busconfig><listen>{address}</listen>{BUS_RULES}</busconfig>")
        self.serve("dbus-daemon", f"--config-file={config}", "--print-address").stdout.readline()
        world.env["DBUS_SESSION_BUS_ADDRESS"] = world.env["DBUS_SYSTEM_BUS_ADDRESS"] = address
        (rc := world.root / "dunstrc").write_text("[global]\nmarkup=full\nwidth=420\nmouse_left_click=do_action\n")
        self.serve("openbox")
        self.serve("dunst", "-config", rc)
        wait_until(lambda: self.run("wmctrl", "-m") and self.run("dunstctl", "count", "displayed") == "0")

    def serve(self, *command):
        server = subprocess.Popen(
            command, env=self.world.env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        self.stack.callback(server.terminate)
        return server

    def run(self, *command):
        return subprocess.run(
            list(map(str, command)), env=self.world.env, capture_output=True, text=True
        ).stdout.strip()

    def windows(self):
        """Each as its id, desktop, x, y, width, height, class, host and title."""
        return [line.split(None, 8) for line in self.run("wmctrl", "-lGx").splitlines()]

    def window(self, title="Splashdeck"):
        return wait_until(lambda: next((one for one in self.windows() if title in one[-1]), None))

    def is_active(self, window):
        return self.run("xdotool", "getactivewindow") == str(int(window[0], 16))

    def page(self, script):
        """None while there is no page."""
        with contextlib.suppress(OSError, IndexError):
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                f"http://127.0.0.1:{self.port}/json"
            ) as got:
                target = [one for one in json.load(got) if one["type"] == "page" and one["url"].startswith("http")][0]  # noqa: RUF015
            with connect(target["webSocketDebuggerUrl"], proxy=None) as line:
                asked = {"expression": script, "returnByValue": True, "allowUnsafeEvalBlockedByCSP": False}
                line.send(json.dumps({"id": 1, "method": "Runtime.evaluate", "params": asked}))
                return json.loads(line.recv(30)).get("result", {}).get("result", {}).get("value")

    def until(self, script):
        return wait_until(lambda: self.page(script))

    def click(self, name, among="button, a, [role=menuitem]"):
        x, y = self.until(f"""(() => {{
          const found = [...document.querySelectorAll({json.dumps(among)})].findLast((one) => one.checkVisibility() &&
            (one.ariaLabel ?? one.textContent).trim().startsWith({json.dumps(name)}));
          const moves = (one) => one.playState === "running" && one.effect.getTiming().iterations === 1;
          if (!found || document.getAnimations().some(moves)) return;
          const box = found.getBoundingClientRect();
          return [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
        }})()""")
        self.run("xdotool", "mousemove", "--window", self.window()[0], x, y, "click", 1)

    def answer(self, title, path):
        dialog = self.window(title)
        wait_until(lambda: self.is_active(dialog))
        # Typing loses a letter that the keyboard lacks.
        subprocess.run(["xclip", "-selection", "clipboard"], input=bytes(path), env=self.world.env, check=True)
        wait_until(lambda: self.clipboard() == str(path))
        self.run("xdotool", "key", "ctrl+a", "ctrl+v")
        self.picture(title.lower().replace(" ", "-"))
        wait_until(lambda: self.run("xdotool", "key", "Return", "sleep", 1) or dialog[0] not in str(self.windows()))

    def clipboard(self):
        return self.run("xclip", "-o", "-selection", "clipboard")

    def close(self):
        self.run("wmctrl", "-ic", self.window()[0])
        wait_until(lambda: not self.windows())

    def picture(self, name):
        if self.pictures:
            time.sleep(1)
            self.run("import", "-window", "root", self.pictures / f"{name}.png")


def passed(what):
    print(f"ok  {what}", flush=True)


def signed_in(desk):
    desk.until(
        "window.splashdeckWindow?.chooseFolder && location.pathname !== '/login' && !!document.querySelector('nav')"
    )


def opening(desk, world):
    command = world.start("desktop")
    signed_in(desk)
    assert desk.window()[6] == "splashdeck.splashdeck"
    assert desk.page("try { eval('1') } catch (error) { error.name }") == "EvalError"
    assert desk.page("typeof pywebview") == "undefined"
    for process in psutil.Process(command.pid).children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            assert "/login" not in " ".join(process.cmdline())
    passed("it opens signed in, with the page's policy whole and no link on a command line")

    (other := world.home / "it's a café").mkdir()
    desk.click("Add project")
    desk.click("Browse…")
    desk.answer("Open folder", other)
    assert desk.until("document.querySelector('dialog input').value") == str(other)
    desk.picture("chosen")
    desk.click("Add project")
    wait_until(lambda: other.name in desk.window()[-1])
    passed("a folder is chosen in the system's dialog")
    return command


def notifying(desk, world):
    world.configure(f'[agents.demo]\nname = "Demo"\ncommand = {json.dumps(world.fake_command)}')
    session = world.call("sessions/create", folder=str(world.repo), agent="demo", worktree=True)["id"]
    desk.run("xdotool", "windowminimize", "--sync", desk.window()[0])
    reply = "The total ignores discounts. I will fix it here, then run the tests.\n\n```python\ntotal -= discount\n```"
    fix = steps.edit("basket.py", "def total(prices, discount):\n    return sum(prices) - discount\n", ask=False)
    world.play(steps.say(reply), fix, steps.ask(steps.command("pytest -k '<b>total</b>' && echo done")))
    world.call("sessions/prompt", id=session, text="Fix the basket's total")
    wait_until(lambda: desk.run("dunstctl", "count", "displayed") == "1")
    desk.picture("notification")
    desk.run("dunstctl", "action")
    desk.until(f"location.pathname === '/sessions/{session}'")
    wait_until(lambda: desk.is_active(desk.window()) and desk.run("dunstctl", "count", "displayed") == "0")
    assert "&lt;b&gt;total&lt;/b&gt;' &amp;&amp;" in desk.run("dunstctl", "history")
    passed("a notification is plain text, and a click brings the window back at its session")
    return session


def using(desk, world):
    desk.click("Copy code")
    wait_until(lambda: desk.clipboard() == "total -= discount")
    desk.click("Prompt", "textarea")
    desk.run("xdotool", "type", DRAFT)
    desk.until(f"JSON.stringify({{...localStorage}}).includes({json.dumps(DRAFT)})")
    desk.picture("window")
    desk.run("xdotool", "key", "ctrl+v")
    desk.until(f"document.querySelector('textarea').value.length > {len(DRAFT)}")
    desk.run("xdotool", "click", 3)
    desk.picture("menu")
    desk.run("xdotool", "sleep", 0.5, "key", "Escape")
    passed("copying and pasting")

    desk.click("Session actions")
    desk.click("Export…")
    desk.click("Download")
    desk.answer("Save", saved := world.home / "saved.md")
    wait_until(lambda: saved.exists() and "The total ignores discounts" in saved.read_text())
    passed("an export is saved where the user says")

    here = desk.page("location.href")
    desk.page("""open("file:///nowhere"); open("http://127.0.0.1:9/opened");
      document.body.append(Object.assign(document.createElement("a"), {
        href: "http://127.0.0.1:9/blank", target: "_blank", textContent: "Away", style: "position: fixed; inset: 40%",
      }))""")
    desk.click("Away")
    wait_until(lambda: desk.opened.exists() and "/blank" in desk.opened.read_text())
    desk.page("document.body.lastChild.remove(); location.href = 'http://127.0.0.1:9/plain'")
    wanted = [f"http://127.0.0.1:9/{name}" for name in ("blank", "opened", "plain")]
    wait_until(lambda: sorted(desk.opened.read_text().split()) == wanted)
    assert world.cli("desktop", "--from-menu", "--json").json == {"was_open": True}
    assert (len(desk.windows()), desk.page("location.href")) == (1, here)
    passed("outside links go to the browser, and a second launch keeps the window and its page")


def returning(desk, world, command, session):
    desk.run("wmctrl", "-ir", desk.window()[0], "-e", "0,300,120,1000,700")
    wait_until(lambda: desk.window()[4:6] == ["1000", "700"])
    place = desk.window()[2:6]
    desk.page("localStorage.setItem('splashdeck.theme', 'dark')")
    wait_until(lambda: "dark" in (world.data.window.root / "storage.json").read_text())
    desk.run("wmctrl", "-ir", desk.window()[0], "-b", "add,maximized_vert,maximized_horz")
    wait_until(lambda: desk.window()[4] == "1440")
    desk.close()
    assert world.finish(command).code == 0
    assert [one["state"] for one in world.cli("sessions", "list", "--json").json] == ["waiting"]
    passed("closing the window leaves the agent at work")

    assert (world.data.window.root / "browser/Cookies").exists()
    assert [path for path in world.home.rglob("*") if path.name in (".pywebview", "QtWebEngine")] == []
    passed("its sign-in and its caches are in the data folder, which the sandbox hides and a purge removes")

    assert world.cli("desktop", "--install-launcher").code == 0
    entry = world.home / ".local/share/applications/splashdeck.desktop"
    bare = {name: value for name, value in world.env.items() if not name.endswith(("DATA_DIR", "CONFIG_DIR"))}
    subprocess.run(["gio", "launch", entry], env=bare, cwd=world.home, check=True)
    signed_in(desk)
    wait_until(lambda: desk.window()[4] == "1440")
    desk.run("wmctrl", "-ir", desk.window()[0], "-b", "remove,maximized_vert,maximized_horz")
    wait_until(lambda: desk.window()[4] != "1440")
    assert desk.window()[2:6] == place, (desk.window(), place)
    assert desk.page("document.documentElement.dataset.theme") == "dark"
    passed("the launcher opens it again, with its size, place and theme")

    before = world.daemon().port
    world.cli("stop")
    assert world.cli("desktop", "--from-menu").code == 0
    port = world.daemon().port
    assert port != before
    desk.until(f"location.port === '{port}' && document.documentElement.dataset.theme === 'dark'")
    signed_in(desk)
    desk.page(f"location.href = '/sessions/{session}'")
    desk.until(f"document.querySelector('textarea')?.value.startsWith({json.dumps(DRAFT)})")
    desk.picture("dark")
    desk.close()
    passed("the draft and the theme follow the daemon to another port")


def failing(desk, world):
    wait_until(lambda: not instance.is_claimed(world.data.window))
    result = world.cli("desktop", "--from-menu", env={"DISPLAY": f"{world.root}/none"})
    assert (result.code, "The display does not answer" in result.err) == (3, True), result
    wait_until(lambda: desk.run("dunstctl", "count", "displayed") == "1")
    desk.picture("error")
    passed("a failure is explained, in a notification too")


def main():
    if missing := [name for name in NEEDED if not shutil.which(name)]:
        sys.exit(f"These programs are missing: {', '.join(missing)}")
    if pictures := Path(sys.argv[1]).absolute() if sys.argv[1:] else None:
        pictures.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        world = World(Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))))
        stack.callback(stop_daemon, world.data)
        desk = Desk(world, stack, pictures)
        world.daemon()
        try:
            command = opening(desk, world)
            session = notifying(desk, world)
            using(desk, world)
            returning(desk, world, command, session)
            failing(desk, world)
        except Exception:
            desk.picture("failure")
            print(desk.windows(), *(log.read_text() for log in world.data.window.root.glob("window.log")), sep="\n")
            raise


if __name__ == "__main__":
    main()
