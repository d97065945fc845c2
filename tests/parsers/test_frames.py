import asyncio
import contextlib
import json

from splashdeck.system.channels import HEADER, Channels, Junk
from splashdeck.system.jsonrpc import Closed, Peer, RemoteError
from splashdeck.system.lines import LineTooLong, line_batches
from tests.support.properties import bent_json, cut, damaged, holds, json_value, text

MESSAGES = (
    {"id": "a", "method": "ask", "params": {"a": 1}},
    {"method": "tell", "params": ["a"]},
    {"id": 1, "result": {"a": 1}},
    {"id": 1, "error": {"code": 1, "message": "no", "data": {}}},
)


@holds(200)
def test_lines_are_the_same_however_they_are_cut(dice):
    data = text(dice, "a", "\n", most=30).encode()

    async def chunks():
        for chunk in cut(dice, data):
            yield chunk

    async def lines():
        return [line async for batch in line_batches(chunks(), 1000) for line in batch]

    try:
        assert asyncio.run(lines()) == (data.removesuffix(b"\n").split(b"\n") if data else [])
    except LineTooLong:
        assert max(map(len, data.split(b"\n"))) > 1000


@holds(300)
def test_a_peer_still_answers_after_any_frame(dice):
    frames = [damaged(dice, bent_json(dice, dice.choice(MESSAGES)), "{", "[").encode() for _ in range(3)]
    params, sent = json_value(dice), []

    async def echo(method, params):
        return params

    async def talk():
        peer = Peer(sent.append, on_request=echo)
        asking = asyncio.create_task(peer.request("ask", {}))
        await asyncio.sleep(0)
        for frame in (*frames, json.dumps({"id": "last", "method": "echo", "params": params})):
            await peer.receive(frame)
        peer.close()
        with contextlib.suppress(Closed, RemoteError):
            await asking

    asyncio.run(talk())
    assert json.loads(sent[-1]) == {"jsonrpc": "2.0", "id": "last", "result": params}


@holds(300)
def test_a_link_answers_or_refuses_any_frames_alike_however_they_are_cut(dice):
    def frame():
        size = dice.choice((0, 1, 5, 5, 5, 2**16 + 1, 2**32 - 1))
        kind = dice.choice((1, 1, 2, 3, 3, 4, 5, 6, 6, 7))
        return HEADER.pack(kind, dice.randrange(3), size) + dice.randbytes(size if kind in (2, 3) and size < 9 else 0)

    def outcome(chunks):
        events = []
        channels = Channels(events.append, lambda channel: events.append("opened"))
        try:
            for chunk in chunks:
                channels.feed(chunk)
        except Junk:
            events.append("junk")
        return events

    data = b"".join(frame() for _ in range(dice.randrange(9))) + dice.randbytes(dice.randrange(12))
    assert outcome(cut(dice, data)) == outcome([data])
