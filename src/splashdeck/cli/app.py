"""The table of commands. Only the one that is run is imported."""

import gc
import os
import pkgutil
import sys

from cyclopts import App, CycloptsError, Group, Parameter, UnknownCommandError, UnusedCliTokensError

from splashdeck import __version__
from splashdeck.cli import output
from splashdeck.model.problems import DeckError, Problem
from splashdeck.system.far import far, require_here
from splashdeck.system.spellings import SEPARATORS

_FLAGS_OF_RUN = {"--verify", "--apply", "--plan", "--spec"}
_COMMANDS = {
    "Start here": {
        "demo": "demo:demo",
        "web": "daemon:web",
        "desktop": "desktop:desktop",
        "agents": "agents:agents",
        "doctor": "agents:doctor",
    },
    "Work": {"exec": "exec:exec_", "run": "run:run", "sessions": "sessions:app", "projects": "projects:app"},
    "Tasks": {
        "status": "tasks:status",
        "explain": "tasks:explain",
        "diff": "tasks:diff",
        "verify": "again:verify",
        "apply": "landing:apply",
        "pr": "pulls:app",
        "undo": "landing:undo",
        "resume": "again:resume",
        "plans": "plans:app",
        "pick": "races:pick",
        "cancel": "tasks:cancel",
        "sandbox": "sandbox:app",
    },
    "Built-in agent": {
        "providers": "providers:providers",
        "models": "providers:models",
        "extensions": "extensions:app",
        "memory": "memory:app",
    },
    "Delegation": {
        "mcp": "mcp:mcp",
        "setup": "setup:setup",
        "profiles": "workers:profiles",
        "policy": "policy:policy",
        "configure": "policy:configure",
    },
    "Editors and measuring": {"acp": "acp:acp", "eval": "evaluation:eval_"},
    "This installation": {
        "update": "update:update",
        "uninstall": "uninstall:uninstall",
        "completions": "completions:completions",
    },
    "Daemon": {"serve": "daemon:serve", "stop": "daemon:stop", "service": "service:app"},
    "Other machines": {"hosts": "hosts:app"},
    "Scripts": {"schema": "stream:schema"},
}


def _is_for_terminal(word: str) -> bool:
    """Any other first word is taken for a mistyped command."""
    return (
        not word
        or word.startswith(("-", ".", "~"))
        or any(sign in word for sign in SEPARATORS)
        or os.path.lexists(word)
    )


def build(arguments: list[str]) -> App:
    wanted = arguments[0] if arguments else ""
    app = App(
        name="splashdeck",
        help="One deck for all your coding agents. Each command takes --help, and most take --host NAME.",
        version=f"splashdeck {__version__}",
        default_parameter=Parameter(negative=(), json_list=False, show_default=False),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    app["--help"].show = app["--version"].show = False
    is_known = any(wanted in commands for commands in _COMMANDS.values())
    if not is_known and _is_for_terminal(wanted):
        app.default(pkgutil.resolve_name("splashdeck.cli.terminal:terminal"))
        if set(app.help_flags).isdisjoint(arguments):
            return app
        app.usage = "Usage: splashdeck [PATH] [OPTIONS]  or  splashdeck COMMAND [ARGS]"
    for title, commands in _COMMANDS.items():
        group = Group.create_ordered(title)
        for position, (name, target) in enumerate(commands.items()):
            if name == wanted or not is_known:
                app.command(pkgutil.resolve_name(f"splashdeck.cli.{target}"), name=name)
                app[name].group, app[name].sort_key = group, position
    return app


def _turn_to_host(arguments: list[str]) -> list[str]:
    if not any(word.startswith("--host") for word in arguments):
        return arguments
    from splashdeck.cli.host_flag import FOR_A_HOST, without_host

    far.name, rest = without_host(arguments)
    if rest and rest[0] not in FOR_A_HOST and any(rest[0] in commands for commands in _COMMANDS.values()):
        require_here(f"`{rest[0]}`", f"To do it on {far.name}, sign in there with ssh, and run it without --host.")
    return rest


def run(arguments: list[str]) -> int:
    try:
        if arguments[:1] == ["__complete"]:
            from splashdeck.cli.completions import offer

            return offer(arguments[1:])
        arguments = _turn_to_host(arguments)
        app = build(arguments)
        # Modules last, so later collections, and the one at exit, need not walk them.
        gc.freeze()
        gc.enable()
        return app(arguments, print_error=False, exit_on_error=False) or 0
    except CycloptsError as error:
        command = " ".join(["splashdeck", *(error.command_chain or ())])
        advice = ""
        if isinstance(error, UnusedCliTokensError) and error.command_chain:
            advice = "Put a prompt or a check of several words in quotes. "
        elif isinstance(error, UnknownCommandError) and not error.command_chain:
            advice = "There is no folder of that name either. "
        elif tuple(error.command_chain or ()) == ("exec",) and _FLAGS_OF_RUN.intersection(arguments):
            advice = "To have the work checked, planned or landed, use `splashdeck run`. "
        problem = Problem("usage", str(error), f"{advice}Run: {command} --help")
        return output.report(problem, {} if "--json" in arguments else None)
    except DeckError as error:
        return output.report(error.problem, {} if "--json" in arguments else None)
    except BrokenPipeError:
        # The reader has what it wanted, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
