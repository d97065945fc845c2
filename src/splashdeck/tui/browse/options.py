"""/model and /permissions: the settings that the session's agent offers."""

from collections.abc import Sequence

from rich.text import Text

from splashdeck.api.commands.projects import GetCheckout
from splashdeck.api.commands.sessions import Connect, SetOption
from splashdeck.model.controls import Option, OptionValue
from splashdeck.model.problems import usage
from splashdeck.tui.app import DeckApp
from splashdeck.tui.dialogs.choices import Row
from splashdeck.tui.dialogs.pager import Pager
from splashdeck.tui.dialogs.picker import Picker
from splashdeck.tui.text import line, styled

_CURRENT = " (current)"

Setting = tuple[Option, OptionValue]


async def model(app: DeckApp, argument: str) -> None:
    options = await _offered(app, ("model", "effort"))
    if not options:
        raise usage(f"{app.here.watched.session.agent_name} offers no choice of model.", "Set it in the agent itself.")
    await _change(app, " and ".join(option.label for option in options).capitalize(), options, argument, None)


async def permissions(app: DeckApp, argument: str) -> None:
    options, session = await _offered(app, ("mode", "other")), app.here.watched.session
    if (checkout := await app.call(GetCheckout(session.folder, session.id))) and checkout.confined:
        note = "Splashdeck's sandbox keeps the agent's writes to its worktree."
    else:
        note = "Splashdeck's own sandbox is for tasks, so it does not confine this agent."
    if options:
        await _change(app, "Permissions", options, argument, styled((note, "dim")))
    else:
        await app.ask(Pager("Permissions", styled(f"{session.agent_name} offers no modes.\n", (note, "dim"))))


async def _offered(app: DeckApp, categories: Sequence[str]) -> list[Option]:
    watched = app.here.watched
    if not (watched.controls.options or watched.session.connected):
        await app.call(Connect(watched.id))
    return [option for category in categories for option in watched.controls.options if option.category == category]


async def _change(app: DeckApp, title: str, options: Sequence[Option], words: str, note: Text | None) -> None:
    session = app.here.watched.id
    chosen = named(options, words) if words.strip() else [await app.ask(_picker(title, options, note))]
    for option, value in filter(None, chosen):
        await app.call(SetOption(session, option.id, value.id))
        app.say(f"{option.label}: {value.label}")


def named(options: Sequence[Option], words: str) -> list[Setting]:
    """A value by its id or its label, or by a part that only one has. A last word may name a second option's."""
    offered, wanted = [(option, value) for option in options for value in option.values], " ".join(words.split())
    fold = wanted.casefold()
    found = [(o, v) for o, v in offered if fold in (v.id.casefold(), v.label.casefold())]
    found = found or [(o, v) for o, v in offered if fold in v.id.casefold() or fold in v.label.casefold()]
    if len(found) == 1:
        return found
    first, _, last = wanted.rpartition(" ")
    if not found and first and options[1:]:
        return named(options[:1], first) + named(options[1:], last)
    names = ", ".join(value.id for _, value in found or offered)
    raise usage(f"{wanted!r} fits several." if found else f"There is no {wanted!r}.", f"Use one of: {names}")


def _picker(title: str, options: Sequence[Option], note: Text | None) -> Picker[Setting]:
    rows: list[Row[Setting]] = []
    for option in options:
        if options[1:] or option.label.casefold() != title.casefold():
            rows += [*([Text()] if rows else []), line(option.label, "bold")]
        widest = max((line(value.label).cell_len for value in option.values), default=0) + len(_CURRENT)
        for value in option.values:
            label = line(value.label)
            label.append(_CURRENT if value.id == option.current else "", "green")
            if value.description and option.category in ("mode", "other"):
                # What a setting permits is never cut.
                label.append("\n  ").append(line(value.description, "dim"))
                label.no_wrap = False
            elif value.description:
                label.append(" " * (widest + 2 - label.cell_len)).append(line(value.description, "dim"))
            rows.append((label, (option, value)))
    start = next((index for index, value in enumerate(options[0].values) if value.id == options[0].current), 0)
    return Picker(title, rows, start=start, note=note)
