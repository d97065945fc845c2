"""`run --input-format stream-json`: a program sends a task its prompts, one after another."""

import asyncio
import contextlib
import itertools
import threading
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands import MAX_REQUEST_BYTES
from splashdeck.api.commands.tasks import Cancel, ResumeTask
from splashdeck.cli.follow import last_entry
from splashdeck.cli.inputs import checked_images
from splashdeck.cli.invoke import cancel_on_interrupt
from splashdeck.cli.order import Order, show_start
from splashdeck.cli.stream import CancelLine, InLine, PromptLine
from splashdeck.cli.watching import conclude, follow_task, naming
from splashdeck.model.attachments import Upload
from splashdeck.model.base import new_key
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.tasks import Task
from splashdeck.model.turns import checked_prompt

_FORM = 'Each line is one object, such as {"type":"prompt","text":"…"}. Run: splashdeck schema --input'


@dataclass(frozen=True)
class _Prompt:
    text: str
    images: tuple[Upload, ...]
    cancelled: asyncio.Event = field(default_factory=asyncio.Event)


async def run_piped(client: Client, order: Order, resumed: str | None) -> int:
    """Exits as the last prompt's work did. A prompt after work that has landed starts a new task."""
    if order.format == "json":
        raise usage("Several prompts give several results, and --json gives one.", "Use --output-format stream-json.")
    if order.detach or order.dry_run or order.agents[1:]:
        hint = "Leave out --detach, --dry-run and the flags of a race."
        raise usage("--input-format stream-json follows one task from prompt to prompt.", hint)
    wanted = order.wanted if resumed else await order.settled(client)
    wanted, prompts = replace(wanted, policy=replace(wanted.policy, ask=False)), _prompts()
    if (prompt := await anext(prompts, None)) is None:
        raise usage("Standard input held no prompt.", _FORM)
    images, id, code = wanted.attachments, resumed, 0
    task: Task | None = None
    while prompt:
        images, key = (*images, *prompt.images), new_key()
        after = await last_entry(client, id) if id else 0
        with cancel_on_interrupt(client, id or key):
            if id:
                with naming(client, task) if task else contextlib.nullcontext():
                    task = await client.call(ResumeTask(id, wanted.apply, False, prompt.text, images, wanted.keep))
            else:
                task = await client.call(replace(wanted, key=key, request=prompt.text, attachments=images))
                show_start(task, order)
            stopping = asyncio.create_task(_stop_when_asked(client, task.id, prompt))
            try:
                task = await follow_task(client, task, order.format, ask=False, after=after)
            finally:
                stopping.cancel()
        code = await conclude(client, task, order.format)
        if task.state == "cancelled" and not prompt.cancelled.is_set():
            break
        with naming(client, task):
            prompt, images = await anext(prompts, None), ()
        id = None if task.landing and not resumed else task.id
    return code


async def _stop_when_asked(client: Client, id: str, prompt: _Prompt) -> None:
    await prompt.cancelled.wait()
    with contextlib.suppress(DeckError):
        await client.call(Cancel(id))


async def _prompts() -> AsyncIterator[_Prompt]:
    """A thread reads ahead, so that a `cancel` is heard during the work. A bad line is reported in its turn."""
    loop, queue = asyncio.get_running_loop(), asyncio.Queue[_Prompt | DeckError | None]()

    def read() -> None:
        last = None
        try:
            for prompt in _lines():
                if prompt:
                    loop.call_soon_threadsafe(queue.put_nowait, last := prompt)
                elif last:
                    loop.call_soon_threadsafe(last.cancelled.set)
        except DeckError as error:
            loop.call_soon_threadsafe(queue.put_nowait, error)
        loop.call_soon_threadsafe(queue.put_nowait, None)

    def read_while_wanted() -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed
            read()

    threading.Thread(target=read_while_wanted, daemon=True).start()
    while item := await queue.get():
        if isinstance(item, DeckError):
            raise item
        yield item


def _lines() -> Iterator[_Prompt | None]:
    """None is a `cancel`."""
    try:
        # Not sys.stdin, whose lock Python needs at its exit.
        with open(0, "rb", closefd=False) as file:
            for number in itertools.count(1):
                if not (data := file.readline(MAX_REQUEST_BYTES + 1)):
                    return
                if line := _decoded(data, number):
                    yield None if isinstance(line, CancelLine) else _prompt_in(line, number)
    except OSError as error:
        raise usage(f"Cannot read standard input: {error.strerror}.") from None


def _decoded(data: bytes, number: int) -> InLine | None:
    if len(data) > MAX_REQUEST_BYTES:
        raise usage(f"Line {number} of the input is larger than {MAX_REQUEST_BYTES >> 20} MiB.", "Send less.")
    try:
        text = data.decode("utf-8-sig").strip()
        return msgspec.json.decode(text, type=InLine) if text else None
    except UnicodeDecodeError:
        raise usage(f"Line {number} of the input is not valid UTF-8.", "Send it in that encoding.") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise usage(f"Line {number} of the input cannot be read: {error}.", _FORM) from None


def _prompt_in(line: PromptLine, number: int) -> _Prompt:
    try:
        images = checked_images([Upload(image.name, image.data) for image in line.images])
        return _Prompt(checked_prompt(line.text), images)
    except DeckError as error:
        raise usage(f"Line {number} of the input: {error.problem.message}", error.problem.hint) from None
