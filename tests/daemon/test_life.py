import signal
import socket
import stat
import time

import pytest

from splashdeck.api.commands import all_commands
from splashdeck.daemon.handlers import all_handlers
from splashdeck.daemon.server import listen
from splashdeck.system import instance
from tests.support import steps as s
from tests.support.world import is_alive, wait_until

pytestmark = pytest.mark.fresh


def test_a_small_answer_is_not_held_back_until_the_last_one_is_acknowledged():
    with listen(0) as listener, socket.create_connection(listener.getsockname()), listener.accept()[0] as accepted:
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_every_command_has_a_handler():
    assert set(all_handlers()) == set(all_commands().values())


def test_commands_started_together_share_one_daemon(world):
    results = [world.finish(process) for process in [world.start("status", "--json") for _ in range(5)]]
    [pid] = {result.json["daemon"]["pid"] for result in results}
    assert world.cli("stop", "--json").json == {"stopped": True, "pid": pid}
    wait_until(lambda: not is_alive(pid))


def test_serve_runs_in_the_foreground_admits_one_owner_and_never_prints_the_token(world):
    world.configure("[daemon]\nidle_seconds = 0.1")
    env = {"SPLASHDECK_DATA_DIR": str(world.root / "not-this")}
    server = world.start("serve", ".", "--port", "0", "--name", "devbox", "--data-dir", world.data.root, env=env)
    wait_until(lambda: instance.running(world.data))
    second = world.cli("serve", "--port", "0")
    assert (second.code, "already runs" in second.err) == (2, True)
    time.sleep(0.5)
    daemon = world.cli("status", "--json").json["daemon"]
    assert (daemon["pid"], daemon["name"]) == (server.pid, "devbox")
    server.send_signal(signal.SIGINT)
    result = world.finish(server)
    assert (result.code, result.err, str(world.data.token) in result.out) == (0, "", True)
    assert world.data.token.read_text().strip() not in result.out


def test_a_port_in_use_is_named(world):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = world.cli("serve", "--port", taken.getsockname()[1])
    assert (result.code, "Address already in use" in result.err, "--port" in result.err) == (2, True, True)


def test_it_leaves_when_idle_but_not_while_work_goes_on(world):
    world.configure("[daemon]\nidle_seconds = 0.05")
    world.play(s.wait_for_file(world.root / "go"), s.edit("a", "x"))
    task = world.cli("run", "Go", "--verify", "true", "--detach", "--json").json["task"]
    time.sleep(1)
    (world.root / "go").touch()
    wait_until(lambda: not instance.is_claimed(world.data))
    assert world.cli("status", task, "--json").json["verdict"] == "passed"


def test_work_goes_on_when_its_command_is_killed(world):
    world.play(s.wait_for_file(world.root / "go"), s.say("Done."))
    running = world.start("exec", "Go")
    wait_until(lambda: "session/prompt" in world.methods())
    running.kill()
    (world.root / "go").touch()
    wait_until(lambda: not is_alive(world.agent_pids()[0]))
    assert world.cli("sessions", "list", "--json").json[0]["outcome"] == "completed"


def test_its_files_are_private_whatever_the_umask_and_the_agents_are_not_affected(world):
    world.data.root.mkdir(mode=0o755)
    world.play(s.edit("new.txt", "x"))
    world.cli("exec", "Go", "--allow", "edit", umask=0)
    found = {path.name: stat.S_IMODE(path.stat().st_mode) for path in [world.data.root, *world.data.root.iterdir()]}
    assert {"server.token", "splashdeck.db", "splashdeck.db-wal", "daemon.log"} <= set(found)
    assert found == {name: 0o600 if "." in name else 0o700 for name in found}
    assert stat.S_IMODE((world.repo / "new.txt").stat().st_mode) == 0o666


def test_a_client_of_another_version_is_told_and_can_still_stop_the_daemon(world):
    address = world.daemon()
    instance.publish(world.data, instance.Address(address.pid, address.port, "0.0.1"))
    result = world.cli("status")
    assert (result.code, "Splashdeck 0.0.1" in result.err, "splashdeck stop" in result.err) == (2, True, True)
    assert world.cli("stop", "--json").json["stopped"]


def test_a_proxy_setting_and_a_module_in_the_present_folder_are_not_used(world):
    (world.repo / "msgspec.py").write_text("raise SystemExit('shadowed')")
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        assert world.cli("status", env={"http_proxy": address, "https_proxy": address}).code == 0
