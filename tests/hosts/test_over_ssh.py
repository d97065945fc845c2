"""Two daemons, with a real ssh and a real sshd between them."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from splashdeck import __version__
from splashdeck.api.client import open_client
from splashdeck.api.events import HostChanged, HostNews
from splashdeck.api.launcher import stop_daemon
from splashdeck.model.delegations import Start
from splashdeck.system import instance
from splashdeck.system.worker_access import WORKER_VARIABLE
from splashdeck.tui.unsent import take_back
from tests.support import steps as s
from tests.support.commands import api, problem_of
from tests.support.far import far_from
from tests.support.live import Live
from tests.support.tasks import CHECK, run
from tests.support.tmux import tmux
from tests.support.world import SUPPORT, is_alive, wait_until


async def host_when(client, condition):
    async with asyncio.timeout(60):
        while not condition(host := (await client.call(api.ListHosts()))[0]):
            await asyncio.sleep(0.05)
    return host


async def enter(opening):
    async with opening:
        pass


async def test_a_far_permission_is_answered_from_here_across_a_killed_ssh(world, far):
    world.env["ONLY_HERE"] = "a secret of this machine"
    far.play(s.edit("colour.txt", "colour = green\n"), s.say("Done."))
    async with world.client() as near:
        events = []
        near.listeners.append(events.append)
        assert await near.call(api.ListHosts()) == ()
        added = await near.call(api.AddHost("box", "box"))
        assert (added.state, added.home) == ("connected", str(far.home))
        far_daemon = instance.running(far.data)

        async with far.relayed() as client:
            id = (await client.call(api.CreateSession(str(far.repo)))).id
            session = Live(client, await client.call(api.WatchSession(id)))
            await session.send()
            await session.pending()
            await host_when(near, lambda host: any(one.attention for one in host.sessions))
            assert any(isinstance(event, HostNews) for event in events)
            (ssh,) = far.ssh_processes()
            assert far.data.token.read_text().strip() not in " ".join(ssh.cmdline())
            ssh.kill()
            await client.closed()
            assert "The link to box dropped" in (await problem_of(client.call(api.ListProjects()))).message

        def states():
            return [event.host for event in events if isinstance(event, HostChanged)]

        await session.until(lambda: len(states()) >= 3)
        down, up = states()[1:3]
        assert (down.state, down.problem.message) == ("reconnecting", "The link to box dropped.")
        assert up.state == "connected"
        assert [one.attention.kind for one in down.sessions] == [one.attention.kind for one in up.sessions]

        async with far.relayed() as client:
            session = Live(client, await client.call(api.WatchSession(id)))
            (request,) = await session.pending()
            await client.call(api.Answer(id, request.id, request.choices[0].id))
            assert (await session.turns_ended(1))[0].outcome == "completed"
            for command in (api.ListHosts(), api.CreateLoginLink(), api.Hello(__version__, world.env)):
                assert "is for this machine" in (await problem_of(client.call(command))).message
        assert (far.repo / "colour.txt").read_text() == "colour = green\n"
        assert (world.repo / "colour.txt").read_text() == "colour = red\n"
        assert instance.running(far.data) == far_daemon
        assert len(far.prompts()) == 1
        assert far.received("env")
        assert "ONLY_HERE" not in json.dumps(far.received("env"))

        await asyncio.to_thread(stop_daemon, far.data)
        first = await host_when(near, lambda host: host.problem and "was stopped" in host.problem.message)
        await host_when(near, lambda host: host.retry_at != first.retry_at)
        assert not instance.is_claimed(far.data)
        assert (await near.call(api.ReachHost("box"))).state == "connected"

        (ssh,) = far.ssh_processes()
        await near.call(api.RemoveHost("box"))
        assert await near.call(api.ListHosts()) == ()
    wait_until(lambda: not is_alive(ssh.pid))
    assert "[hosts" not in world.config.read_text()
    assert instance.running(far.data)


async def test_adding_names_the_cause_of_each_failure_and_saves_nothing(world, far):
    before = world.config.read_text()
    async with world.client() as near:

        async def said(target="box", command=None, name="box"):
            problem = await problem_of(near.call(api.AddHost(name, target, command)))
            return f"{problem.message} {problem.hint} {problem.detail}"

        for target in ("-oProxyCommand=touch x", "far@-oX", "ssh box", "box:22", "ssh://far:secret@box", "a;b", ""):
            assert "not a target for ssh" in await said(target)
        assert "cannot be the name of a host" in await said(name="../api")
        far.know(None)
        assert "is not known yet. Run `ssh box` once" in await said()
        assert (far.keys / "known_hosts").read_text() == ""
        far.know("stranger")
        assert "The host key of box has changed" in await said()
        far.know("host")
        far.configure_ssh("LogLevel QUIET", key="stranger")
        assert all(map((await said()).__contains__, ("nobody can type a password", "ssh-add", "ControlMaster")))
        far.configure_ssh("Port 1")
        assert "Connection refused" in await said()
        far.configure_ssh("NoSuchOption yes")
        assert "ssh refuses its configuration" in await said()
        far.configure_ssh()
        assert "does not work on box" in await said(command="/no/such/splashdeck")
        far.installed.unlink()
        assert "was not found on box" in await said()
        far.program("splashdeck", "echo splashdeck 0.3.0", far.home / "odd place")
        (far.home / ".bash_profile").write_text('PATH="$PATH:$HOME/odd place"\n')
        assert f"box has Splashdeck 0.3.0, and this machine has {__version__}." in await said()
        (far.home / ".bashrc").write_text("yes\n")
        assert "box sent what Splashdeck does not send" in await said()
    async with open_client(world.data, world.env | {"PATH": str(world.bin)}) as near:
        assert "There is no ssh" in await said()
    assert world.config.read_text() == before
    wait_until(lambda: not far.ssh_processes())


def test_commands_act_on_the_host_or_refuse(world):
    with far_from(world, "/usr/bin/fish") as far:
        (far.home / ".config/fish").mkdir(parents=True)
        (far.home / ".config/fish/config.fish").write_text("printf 'Welcome {to} box'\n")
        far.configure_ssh(
            f"RequestTTY force\nRemoteCommand tmux\nSessionType none\nStdinNull yes\nForkAfterAuthentication yes\n"
            f"ExitOnForwardFailure yes\nLocalForward {far.port} 127.0.0.1:{far.port}\n"
        )
        world.daemon()
        far.daemon()
        assert world.cli("hosts", "add", "box", "box", "--json").json["state"] == "connected"
        assert '[hosts.box]\ntarget = "box"\n' in world.config.read_text()

        (far.home / "shop").symlink_to(far.repo)
        (world.repo / "prompt.txt").write_text("Read here")
        far.play(s.error(-32603, "It broke"))
        done = world.cli("exec", "--file", "prompt.txt", "--host", "box", "--cwd", "~/shop")
        (id,) = [session["id"] for session in far.call("sessions/list")]
        assert (done.code, far.prompts()) == (1, [[{"type": "text", "text": "Read here"}]])
        assert f"splashdeck --host box exec --resume {id}" in done.err
        (world.root / "out").mkdir()
        saved = world.cli("--host=box", "sessions", "export", id, "--output", world.root / "out", "--json").json["file"]
        assert "Read here" in Path(saved).read_text()

        far.play(s.edit("colour.txt", "colour = green\n"))
        task = world.cli("--host", "box", "run", "Go", "--repo", far.repo, "--verify", CHECK, "--apply", "--json").json
        assert task["verdict"] == "passed"
        assert (far.repo / "colour.txt").read_text() == "colour = green\n"

        far.play(s.ask(s.command("make")))
        far.call("sessions/prompt", id=id, text="Again")
        wait_until(
            lambda: any(
                one["state"] == "waiting" and one["attention"] for one in world.call("hosts/list")[0]["sessions"]
            )
        )
        items = world.cli("sessions", "attention", "--json").json
        assert ("box", id, "permission") in [(item["host"], item["session"], item["kind"]) for item in items]
        unknown = world.cli("--host", "box", "status", "0123456789", "--json").json["error"]
        assert "splashdeck --host box " in unknown["hint"]
        assert [host["name"] for host in world.cli("status", "--json").json["hosts"]] == ["box"]

        refusals = {
            ("exec", "Go", "--host", "box"): "The present folder is on this machine",
            ("stop", "--host", "box"): "works only on this machine",
            ("--host", "box", "uninstall"): "works only on this machine",
            ("exec", "Go", "--no-history", "--host", "box"): "works only on this machine",
            ("status", "--host", "other"): "The hosts are: box",
            ("status", "--host", ""): "needs the name of a host",
        }
        for words, said in refusals.items():
            refused = world.cli(*words)
            assert (refused.code, said in refused.err) == (2, True), refused.err
        assert world.call("sessions/list") == world.received() == []


async def test_no_agent_and_no_scoped_connection_reaches_a_host(world, far):
    far.save()
    world.daemon()
    scoped = open_client(world.data, world.env, host=Start(), remote="box")
    assert "only for delegating" in (await problem_of(enter(scoped))).message
    agents = world.env | {"SPLASHDECK_DEPTH": "1"}
    assert "an agent started" in (await problem_of(enter(open_client(world.data, agents, remote="box")))).message
    async with open_client(world.data, agents) as client:
        assert "an agent started" in (await problem_of(client.call(api.AddHost("two", "box")))).message

    world.play(s.HANG)
    await asyncio.to_thread(run, world, "--detach")
    port, token = (await asyncio.to_thread(wait_until, lambda: world.received("env")))[0]["env"][WORKER_VARIABLE].split(
        ":"
    )
    headers = {"Authorization": f"Bearer {token}"}
    await enter(connect(f"ws://127.0.0.1:{port}/api", additional_headers=headers, proxy=None))
    for given in (headers, {}):
        with pytest.raises(InvalidStatus, match="403"):
            await enter(connect(f"ws://127.0.0.1:{port}/hosts/box/api", additional_headers=given, proxy=None))
    assert "Accepted" not in (far.keys / "log").read_text()


def test_a_hostile_hosts_answers_fail_only_the_command_that_asked(world, far):
    far.save(command=[sys.executable, "-P", SUPPORT / "hostile_host.py"])
    world.daemon()
    flooded = world.cli("--host", "box", "projects", "list")
    assert (flooded.code, "box sent more than a link carries at once" in flooded.err) == (1, True), flooded.err
    odd = world.cli("--host", "box", "sessions", "list")
    assert (odd.code, odd.err.startswith("error: The daemon sent what Splashdeck does not send")) == (1, True), odd.err
    assert "On box: Run `splashdeck stop`" in world.cli("--host", "box", "agents").err
    saved = world.cli("--host", "box", "sessions", "export", "any", "--output", ".", "--json").json["file"]
    assert saved == str(world.repo / "box-escaped.json")
    assert (far.keys / "log").read_text().count("Accepted") == 1


async def test_a_master_of_the_users_carries_the_link_and_outlasts_it(world, far, tmp_path_factory):
    path = f"ControlMaster auto\nControlPath {tmp_path_factory.mktemp('m')}/m"
    far.configure_ssh(path)
    far.daemon()
    ssh = [world.root / "ssh/ssh", "box"]
    with subprocess.Popen([*ssh, "echo; cat"], env=world.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as master:
        master.stdout.readline()
        far.configure_ssh(path, key="stranger")
        async with world.client() as near:
            assert (await near.call(api.AddHost("box", "box"))).state == "connected"
        await asyncio.to_thread(stop_daemon, world.data)
        assert master.poll() is None


async def test_a_reader_that_stalls_holds_up_no_other(world, far):
    far.save()
    far.daemon()
    far.commit({"large.txt": "a line of text\n" * 30_000})
    async with far.relayed() as stalled, far.relayed() as other:
        id = (await other.call(api.CreateSession(str(far.repo)))).id
        daemon = psutil.Process(world.daemon().pid)
        before = daemon.memory_info().rss
        stalled._socket.transport.pause_reading()
        stalled._pumps[0].cancel()
        for number in range(120):
            request = {"id": number, "method": api.ReadFile.method, "params": {"id": id, "path": "large.txt"}}
            await stalled._socket.send(json.dumps(request))
        for _ in range(20):
            assert len((await other.call(api.ReadFile(id, "large.txt"))).text) == 450_000
        assert daemon.memory_info().rss - before < 25 << 20


def test_the_terminal_shows_a_hosts_request_and_goes_there_and_back(world, far):
    far.save()
    world.daemon()
    far.play(s.edit("colour.txt", "colour = green\n"), s.say("All green now."))
    id = far.call("sessions/create", folder=str(far.repo), title="Paint it green")["id"]
    far.call("sessions/prompt", id=id, text="/plans ~/private.png")
    for name in ("private.png", "mine.png"):
        (world.home / name).write_bytes(s.PNG)
    with tmux(world, (100, 30)) as terminal:
        terminal.start()
        terminal.sees("Other machines", "Paint it green", "1 needs you")
        terminal.press("C-n")
        terminal.sees("on box", "colour.txt", "Allow")
        (request,) = far.entries(id, "permission")
        far.call("sessions/answer", id=id, entry=request["id"], choice=request["choices"][0]["id"])
        terminal.sees("All green now.")

        # What the host puts in the composer neither attaches a file of this machine nor runs as a command.
        terminal.until(lambda: "Ctrl+P attaches private.png" in terminal.text or terminal.press("Up"))
        terminal.type(" ~/mine.png")
        terminal.sees("+ Image mine.png", "Ctrl+P attaches private.png")
        far.play(s.say("Seen."))
        terminal.press("Enter")
        terminal.sees("Seen.")
        sent = wait_until(lambda: [one for said in far.entries(id, "message") for one in said.get("attachments", ())])
        assert [one["name"] for one in sent] == ["mine.png"]

        terminal.press("C-t")
        terminal.sees("works only on this machine")
        terminal.enter("/hosts")
        terminal.sees("Go to a host", "this machine")
        terminal.press("Enter")
        terminal.sees("A project on this machine")
        terminal.press("Enter")
        terminal.sees("Start a session", "Other machines")
        terminal.press("C-q")
        terminal.at_prompt()
        assert "Traceback" not in terminal.scrollback


def test_a_hang_up_keeps_the_drafts_of_every_machine_even_if_its_link_is_down(world, far):
    far.save()
    world.daemon()
    far.play(s.edit("colour.txt", "colour = green\n"))
    there = far.call("sessions/create", folder=str(far.repo), title="Paint it green")["id"]
    far.call("sessions/prompt", id=there, text="Go")
    with tmux(world, (100, 30)) as terminal:
        terminal.run("new-window", "-d", "sleep 600")  # so that the server outlasts the pane
        terminal.start("--agent", "fake")
        terminal.sees("Message fake")
        terminal.type("For this machine")
        terminal.sees("For this machine", "needs you")
        terminal.press("C-n")
        terminal.sees("on box", "Allow")
        far.call("work/cancel", id=there)
        terminal.sees("Message fake")
        terminal.type("For the far one")
        terminal.sees("For the far one")

        far.configure_ssh(key="stranger")
        (ssh,) = far.ssh_processes()
        ssh.kill()
        wait_until(lambda: not is_alive(ssh.pid))
        [interface] = terminal.programs
        terminal.run("kill-pane")
        wait_until(lambda: not is_alive(interface.pid))
    assert [session["draft"] for session in world.call("sessions/list")] == ["For this machine"]
    assert [session["draft"] for session in far.call("sessions/list")] == [""]
    assert take_back(world.data) == {"box": {there: "For the far one"}}
    assert take_back(world.data) == {}


def test_a_daemon_with_no_hosts_imports_no_link():
    script = "import sys; from splashdeck.daemon import handlers, server; handlers.all_handlers(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "splashdeck.daemon.handlers.hosts" in modules
    assert [
        name for name in modules if name.endswith(("services.remotes", "daemon.relay", ".channels", ".bridging"))
    ] == []
