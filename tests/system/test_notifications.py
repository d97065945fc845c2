import queue
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from jeepney import DBusAddress, HeaderFields, MessageType, message_bus, new_method_return, new_signal
from jeepney.io.blocking import open_dbus_connection

from splashdeck.system.notifications import Freedesktop

NAME = "org.freedesktop.Notifications"


@pytest.fixture
def bus(tmp_path, monkeypatch):
    """One of its own, which starts no service of this machine's."""
    rules = (
        '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>'
    )
    (config := tmp_path / "bus.conf").write_text(f"<busconfig><listen>unix:tmpdir=/tmp</listen>{rules}</busconfig>")
    command = ["dbus-daemon", f"--config-file={config}", "--print-address"]
    monkeypatch.setattr("splashdeck.system.notifications._SECONDS", 60)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
        yield
        daemon.terminate()


def answer(server, *reply):
    while (call := server.receive(timeout=60)).header.message_type != MessageType.method_call:
        pass
    server.send(new_method_return(call, *reply))
    return call.header.fields[HeaderFields.member], call.body


@pytest.mark.parametrize(("abilities", "body"), [(["body-markup"], "&lt;b&gt; &amp;&amp;"), (["body"], "<b> &&")])
def test_words_stay_text_and_a_click_is_heard(bus, abilities, body):
    notifier, clicks = Freedesktop("Deck", Path("/icon.png")), queue.SimpleQueue()
    assert not notifier.show("early", "Nobody", "listens yet", lambda: None)
    with open_dbus_connection() as server, ThreadPoolExecutor() as aside:
        server.send_and_get_reply(message_bus.RequestName(NAME))
        shown = aside.submit(notifier.show, "one", "<i>", "<b> &&", lambda: clicks.put("one"))
        answer(server, "as", (abilities,))
        assert answer(server, "u", (7,))[1][3:5] == ("<i>", body)
        assert shown.result()
        server.send(
            new_signal(
                DBusAddress("/org/freedesktop/Notifications", interface=NAME), "ActionInvoked", "us", (7, "default")
            )
        )
        assert clicks.get(timeout=60) == "one"
        closed = aside.submit(notifier.close)
        assert answer(server) == ("CloseNotification", (7,))
        closed.result()
