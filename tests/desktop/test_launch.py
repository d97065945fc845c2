"""The command, with a stand-in for the window. `scripts/check_window.py` tries the real one."""

import http.client
import stat
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from splashdeck.desktop import icon, needs, visits
from splashdeck.system import instance
from tests.support.world import wait_until

LOG = Path("/data/window.log")


def test_without_the_extra_it_says_what_to_install_and_a_menu_opens_the_browser(world):
    result = world.cli("desktop", "--json")
    assert (result.code, '".[desktop]"' in result.json["error"]["hint"]) == (3, True)
    assert not world.data.root.exists()

    world.daemon()
    browser = world.program("browser", 'echo "$1" > "$HOME/opened"')
    assert world.cli("desktop", "--from-menu", env={"DISPLAY": "none", "BROWSER": str(browser)}).code == 0
    assert (world.home / "opened").read_text().startswith(f"{world.daemon().url}/login?code=")
    assert world.call("projects/list") == []


def test_a_launch_hands_its_link_over_privately_and_an_abort_is_explained(world):
    (packages := world.root / "packages").mkdir()
    (packages / "PySide6.py").touch()
    (packages / "webview.py").write_text(
        "import os, pathlib, time\n"
        "pathlib.Path(os.environ['HOME'], 'opened').touch()\n"
        "while not os.path.exists(os.environ['HOME'] + '/abort'): time.sleep(0.05)\n"
        "print('qt.qpa.xcb: could not connect to display :77', flush=True)\n"
        "os.kill(os.getpid(), 9)\n"
    )
    env = {"PYTHONPATH": str(packages)}
    result = world.cli("desktop", env=env)
    assert (result.code, "There is no display" in result.err) == (3, True)

    port, env = world.daemon().port, env | {"DISPLAY": str(world.root / "no-display")}
    first = world.start("desktop", "--from-menu", env=env | {"BROWSER": "true"})
    wait_until((world.home / "opened").exists)
    assert world.call("projects/list") == []
    assert "The desktop window is open" in world.cli("uninstall", "--purge", "--yes").err

    second = world.start("desktop", "--json", env=env)
    wait_until(lambda: visits.is_waiting(world.data))
    assert stat.S_IMODE((world.data.window.root / "visit.json").stat().st_mode) == 0o600
    visit = visits.take(world.data)
    assert (world.finish(second).json, visit.has_project) == ({"was_open": True}, True)
    page = http.client.HTTPConnection("127.0.0.1", port)
    page.request("GET", f"/login?{urlsplit(visit.link).query}")
    assert page.getresponse().headers["location"].startswith(f"/?project={world.call('projects/list')[0]['id']}")
    page.close()

    (world.home / "abort").touch()
    result = world.finish(first)
    assert (result.code, "The display does not answer" in result.err, "Traceback" in result.err) == (3, True, False)
    # With no notification daemon either, the words are opened as a file.
    assert "The display does not answer" in next((world.root / "tmp").glob("splashdeck-*.txt")).read_text()
    assert (instance.is_claimed(world.data), instance.is_claimed(world.data.window)) == (True, False)


@pytest.mark.parametrize(
    ("said", "missing", "way_out"),
    [
        ("", ["libEGL.so.1", "libnss3.so", "libsmime3.so"], "apt install libegl1 libnss3\n"),
        ("", ["libxcb-icccm.so.4", "libxkbcommon-x11.so.0"], "apt install libxcb-icccm4 libxkbcommon-x11-0\n"),
        ("Running as root without --no-sandbox is not supported.", [], "QTWEBENGINE_DISABLE_SANDBOX=1"),
        ("Segmentation fault", [], str(LOG)),
    ],
)
def test_a_failure_names_its_way_out(said, missing, way_out):
    assert way_out in needs.explain(said, missing, LOG).problem.hint


def test_the_icons_were_drawn_from_the_present_logo():
    assert icon("svg").read_bytes() == (Path(__file__).parents[2] / "web/src/ui/logo.svg").read_bytes()
    assert [icon(kind).read_bytes()[:4] for kind in ("png", "ico", "icns")] == [b"\x89PNG", b"\0\0\1\0", b"icns"]
