"""`splashdeck sessions attention` and `dismiss`."""

import msgspec

from splashdeck.api.client import Client
from splashdeck.api.commands.attention import Dismiss, ListAttention
from splashdeck.cli import output
from splashdeck.cli.hosts import other_hosts
from splashdeck.cli.invoke import Json, invoke
from splashdeck.cli.output import err, out
from splashdeck.model.lines import status
from splashdeck.model.problems import usage


def attention(*, json: Json = False) -> int:
    """List what needs you on every machine, the oldest first: requests, failures, interruptions, finished work."""

    async def work(client: Client) -> None:
        found = [(client.remote, session) for session in await client.call(ListAttention())]
        hosts = await other_hosts(client)
        found += [(host.name, session) for host in hosts for session in host.sessions]
        items = sorted(((h, s, s.attention) for h, s in found if s.attention), key=lambda i: i[2].since.timestamp())
        unheard = [host for host in hosts if host.state != "connected"]
        for host in unheard:
            why = host.problem.message if host.problem else "It has not answered yet."
            err.line(("warning: ", "yellow"), f"What is known of {host.name} may be out of date. {why}")
        if json:
            asdict = msgspec.structs.asdict
            output.json([{"session": s.id, "title": s.title, **asdict(item), "host": h} for h, s, item in items])
        elif items:
            rows = [
                [
                    *([h or "(here)"] if hosts else []),
                    *(s.id, status(item.kind), item.action, f"{item.since.astimezone():%b %d %H:%M}"),
                    *(s.title, item.text),
                ]
                for h, s, item in items
            ]
            out.table([*(["HOST"] if hosts else []), "SESSION", "NEED", "ACTION", "SINCE", "TITLE", "WHY"], rows)
        else:
            out.line("Nothing is known to need you." if unheard else "Nothing needs you.")

    return invoke(work, {} if json else None)


def dismiss(*ids: str, all: bool = False, json: Json = False) -> int:
    """Take sessions off the list of what needs you. Their work is untouched.

    Parameters
    ----------
    ids
        Sessions' ids, or the start of each.
    all
        Every item but the requests that an agent waits on.
    """

    async def work(client: Client) -> None:
        if all == bool(ids):
            raise usage("Name the sessions to dismiss, or give --all.", "Run: splashdeck sessions attention")
        items = {s.id: s.attention for s in await client.call(ListAttention()) if s.attention}
        every = [Dismiss(id, item.since) for id, item in items.items() if item.entry is None]
        sessions = [await client.call(command) for command in (every if all else map(Dismiss, ids))]
        gone = list({s.id: None for s in sessions if s.id in items and not s.attention})
        if json:
            output.json({"dismissed": gone})
        else:
            out.line(f"Dismissed {', '.join(gone)}." if gone else "There was nothing to dismiss.")

    return invoke(work, {} if json else None)
