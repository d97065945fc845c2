"""The daemon's entry point. `splashdeck serve` becomes this process, and other commands start it on demand."""

import argparse
import asyncio
import logging
import os
import socket
import sys
from pathlib import Path

import msgspec

from splashdeck.daemon.deck import Deck
from splashdeck.daemon.server import Server, listen
from splashdeck.model import exits
from splashdeck.model.problems import DeckError, usage
from splashdeck.system import instance
from splashdeck.system.display import plain
from splashdeck.system.instance import Address
from splashdeck.system.paths import DataFolder, with_full_paths
from splashdeck.system.redaction import Redactor

LOG_BYTES = 1024 * 1024


class _SafeFormatter(logging.Formatter):
    def __init__(self, redactor: Redactor) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._redactor = redactor

    def format(self, record: logging.LogRecord) -> str:
        return plain(self._redactor.text(super().format(record)))


async def _serve(data: DataFolder, options: argparse.Namespace) -> None:
    def ready(address: Address) -> None:
        if options.on_demand:
            os.write(1, b"ready")
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        else:
            lines = f"Splashdeck is at {address.url}\nSign in with `splashdeck web`, or with the token in {data.token}"
            print(plain(lines), flush=True)

    redactor = Redactor()
    handler = logging.StreamHandler()
    handler.setFormatter(_SafeFormatter(redactor))
    logging.basicConfig(handlers=[handler])
    listener = listen(options.port)
    deck = await Deck.open(data, redactor)
    try:
        for folder in options.folders:
            await deck.projects.add(folder, None)
        idle = deck.core.environments.config(None).settings.daemon.idle_seconds if options.on_demand else None
        name = options.name or socket.gethostname()
        await Server(deck, listener, name=name, idle_seconds=idle, on_ready=ready).serve([listener])
    finally:
        await deck.core.store.database.close()


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("folders", nargs="*")
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--port", type=int)
    parser.add_argument("--name")
    parser.add_argument("--on-demand", action="store_true")
    options = parser.parse_args()
    data = DataFolder(options.data_dir)
    os.environ.update(with_full_paths(os.environ), SPLASHDECK_DATA_DIR=str(data.root))
    os.chdir("/")
    try:
        data.prepare()
        if not instance.claim(data):
            if options.on_demand:
                return 0
            raise usage(
                f"A daemon already runs for {data.root}.", "Run `splashdeck stop` first, or give another --data-dir."
            )
        if options.on_demand and data.log.stat().st_size > LOG_BYTES:
            os.truncate(data.log, 0)
        asyncio.run(_serve(data, options))
    except DeckError as error:
        if options.on_demand:
            os.write(1, msgspec.json.encode(error.problem))
        else:
            print(plain(f"error: {error.problem.message}\n{error.problem.hint}"), file=sys.stderr)
        return exits.for_problem(error.problem)
    return 0


if __name__ == "__main__":
    sys.exit(main())
