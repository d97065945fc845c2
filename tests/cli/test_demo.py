import signal
import urllib.request

from tests.support.world import wait_until


def test_the_tour_fails_a_false_claim_then_lands_the_fix_and_leaves_nothing(world):
    result = world.cli("demo", "--no-open")
    assert result.code == 0, result.err
    assert ("scripted" in result.out, "Landed on main" in result.out) == (True, True)
    assert "config.toml" not in result.err
    assert result.err.index("All tests pass.") < result.err.index("exited with status 1") < result.err.index("Pass 2")
    assert (list((world.root / "tmp").iterdir()), world.data.root.exists()) == ([], False)


def test_the_tour_ends_in_the_browser(world):
    opened = world.root / "opened"
    running = world.start("demo", env={"BROWSER": str(world.program("browser", f'echo "$1" > {opened}'))})
    link = wait_until(lambda: opened.exists() and opened.read_text().strip())
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    assert "/tasks/" in browser.open(link).url
    running.send_signal(signal.SIGINT)
    assert (world.finish(running).code, list((world.root / "tmp").iterdir())) == (0, [])
