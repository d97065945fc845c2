import json

from websockets.sync.client import connect

from splashdeck import __version__
from splashdeck.api.commands.daemon import PART_CHARS


def test_only_a_client_that_asks_gets_heartbeats_and_long_messages_in_parts(world):
    url, long = f"ws://127.0.0.1:{world.daemon().port}/api", "+é." * PART_CHARS
    with connect(url, additional_headers={"Authorization": f"Bearer {world.data.token.read_text().strip()}"}) as socket:

        def send(method, **params):
            socket.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
            return socket.recv(60)

        send("hello", version=__version__)
        whole = send(long)
        assert json.loads(whole)["error"]["message"].endswith(long)
        send("daemon/heartbeat", seconds=3600)
        parts = [send(long), *(socket.recv(60) for _ in range(3))]
        assert ([part[0] for part in parts], "".join(part[1:] for part in parts)) == (["+", "+", "+", "."], whole)
        send("daemon/heartbeat", seconds=0.1)
        assert [json.loads(socket.recv(60))["params"] for _ in range(2)] == [{"type": "heartbeat"}] * 2
