"""The daemon's entry point. `splashdeck serve` becomes this process, and other commands start it on demand."""

import gc

from splashdeck.system.files import remove_tree
from splashdeck.system.space import explained, problem_of

if __name__ == "__main__":
    # While modules load, collections take time and find next to nothing. `_serve` turns them on again.
    gc.disable()

import argparse
import asyncio
import contextlib
import logging
import os
import socket
import sys
from pathlib import Path

import msgspec

from splashdeck.daemon import service, single_run
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.log import SafeFormatter, is_worth_logging
from splashdeck.daemon.memory import import_uvicorn, share_one_heap
from splashdeck.daemon.origins import allowed_origins
from splashdeck.model import exits
from splashdeck.model.problems import DeckError, usage
from splashdeck.system import instance
from splashdeck.system.display import plain
from splashdeck.system.executables import variables
from splashdeck.system.instance import Address
from splashdeck.system.lifetime import allow_enough_files, when_input_closes
from splashdeck.system.paths import DataFolder, open_private, with_full_paths
from splashdeck.system.redaction import Redactor

LOG_BYTES = 1024 * 1024


async def _serve(data: DataFolder, options: argparse.Namespace) -> None:
    allow_enough_files()
    share_one_heap()
    import_uvicorn()
    from splashdeck.daemon.server import Server, listen

    gc.freeze()
    gc.enable()
    tied = bool(data.run and options.on_demand)

    def ready(address: Address) -> None:
        if options.on_demand:
            with contextlib.suppress(OSError):  # the command has gone already
                os.write(1, b"ready")
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        else:
            ways = "with the token" if data.run else "with `splashdeck web`, or with the token"
            print(plain(f"Splashdeck is at {address.url}\nSign in {ways} in {data.token}"), flush=True)
        if tied or options.tied:
            when_input_closes(server.leave)

    redactor = Redactor()
    # A tied daemon's standard error is its command's.
    stream = os.fdopen(open_private(data.log, os.O_WRONLY | os.O_APPEND), "a", encoding="utf-8") if tied else None
    handler, formatter = logging.StreamHandler(stream), SafeFormatter(redactor)
    handler.setFormatter(formatter)
    logging.getLogger("asyncio").addFilter(is_worth_logging)
    logging.raiseExceptions = False  # on a full disk, each lost line would become a traceback
    logging.basicConfig(handlers=[handler])
    listener = listen(0 if tied else options.port)
    deck = await Deck.open(data, redactor, listener.getsockname()[1])
    formatter.wordless = no_history = not deck.core.keeps_history
    try:
        origins = allowed_origins(deck.core.environments.config(None), options.allow_origin)
        await single_run.clear_killed_runs(deck)
        deck.watch_pulls()
        for folder in options.folders:
            await deck.projects.add(folder, None)
        leaves = options.on_demand and not tied
        idle = deck.core.environments.config(None).settings.daemon.idle_seconds if leaves else None
        name = options.name or socket.gethostname()
        server = Server(deck, listener, name=name, origins=origins, idle_seconds=idle, on_ready=ready)
        await server.serve([listener])
    finally:
        if no_history:
            single_run.tell_what_is_kept(deck)
        await deck.core.store.database.close()


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("folders", nargs="*")
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--port", type=int)
    parser.add_argument("--name")
    parser.add_argument("--allow-origin", action="append", default=[])
    parser.add_argument("--on-demand", action="store_true")
    parser.add_argument("--tied", action="store_true", help="leave when standard input closes")
    parser.add_argument("--service", help="the manager that has started it")
    parser.add_argument("--run", help="keep no history, and stand beside the data folder's own daemon")
    options = parser.parse_args()
    data = DataFolder(options.data_dir, options.run)
    os.environ.update(with_full_paths(variables(os.environ)), SPLASHDECK_DATA_DIR=str(data.root))
    os.chdir("/")
    try:
        data.prepare()
        if options.service:
            service.take_over(data)
        elif not instance.claim(data):
            if options.on_demand:
                return 0
            raise usage(
                f"A daemon already runs for {data.root}.", "Run `splashdeck stop` first, or give another --data-dir."
            )
        if (options.on_demand or options.service) and not data.run and data.log.stat().st_size > LOG_BYTES:
            os.truncate(data.log, 0)
        asyncio.run(_serve(data, options))
    except (DeckError, OSError) as error:
        problem = explained(problem_of(error), [data.root])
        if options.on_demand:
            os.write(1, msgspec.json.encode(problem))
        else:
            print(plain(f"error: {problem.message}\n{problem.hint}"), file=sys.stderr)
        # launchd tells only 0 from the rest, and would meet the same fault every ten seconds.
        return 0 if options.service == "launchd" else exits.for_problem(problem)
    finally:
        if data.run:
            instance.make_lock_removable(data)
            remove_tree(data.own)
    return 0


if __name__ == "__main__":
    sys.exit(main())
