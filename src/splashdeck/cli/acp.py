"""`acp`."""

import asyncio
import os
import signal
from typing import Annotated

from cyclopts import Parameter

from splashdeck.api.commands.tasks import CreateTask
from splashdeck.cli.invoke import DataDir
from splashdeck.cli.offers import agent_ids
from splashdeck.cli.output import err
from splashdeck.cli.sandbox import NoNetwork, NoSandbox
from splashdeck.cli.stages import StageFlags, pipeline_of
from splashdeck.cli.terms import Checks, HiddenChecks, MaxCost, MaxPasses, MaxTokens, Paths, Seconds
from splashdeck.model.permissions import Allow, Policy
from splashdeck.model.problems import blocked, usage
from splashdeck.model.sandbox import Isolation
from splashdeck.model.tasks import AskedLimits
from splashdeck.system.paths import DataFolder


def acp(
    *,
    agent: Annotated[str | None, Parameter(metavar="AGENT", completer=agent_ids)] = None,
    verify: Checks = (),
    hidden_check: HiddenChecks = (),
    path: Paths = (),
    apply: bool = False,
    no_offer: bool = False,
    allow: Allow | None = None,
    stages: StageFlags | None = None,
    no_sandbox: NoSandbox = False,
    no_network: NoNetwork = False,
    max_passes: MaxPasses = None,
    timeout: Seconds = None,
    max_tokens: MaxTokens = None,
    max_cost: MaxCost = None,
    data_dir: DataDir = None,
) -> int:
    """Serve the verified loop to an editor, as one ACP agent on standard input and output.

    Parameters
    ----------
    agent
        Who works at first; each thread can choose another.
    apply
        Land work that passes, unasked.
    no_offer
        Do not ask whether to land work that passes: only /apply lands it.
    allow
        What to grant unasked; by default `all` in a sandbox, and else `edit`. The editor is asked for the rest.
    """
    if "SPLASHDECK_DEPTH" in os.environ:
        hint = "Name a real agent in config.toml, or start the editor from your own terminal."
        raise blocked("`splashdeck acp` cannot be a worker of Splashdeck's own: each task would start another.", hint)
    if apply and no_offer:
        raise usage("--apply and --no-offer contradict each other.", "Leave one out.")
    terms = CreateTask(
        "",
        "",
        "",
        verify,
        agent,
        AskedLimits(max_passes, timeout, max_tokens, max_cost),
        Policy(allow or "edit", in_sandbox=None if allow else "all", strict=True),
        hidden=hidden_check,
        allowed=path,
        isolation=Isolation(not no_sandbox, no_network),
        pipeline=pipeline_of(stages, (agent,)),
    )
    # It has nothing to save, and Python would wait for the thread that reads standard input.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if os.isatty(0):
        err.line(("This waits for an editor that speaks ACP. Add `splashdeck acp` to its agents.", "dim"))
    from splashdeck.acp.server import Server

    asyncio.run(
        Server(DataFolder.find(data_dir), terms, "apply" if apply else "command" if no_offer else "ask").serve()
    )
    return 0
