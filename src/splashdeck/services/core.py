"""What all services share."""

from dataclasses import dataclass

from splashdeck.services.agents.agents import Agents
from splashdeck.services.bus import Bus
from splashdeck.services.submissions.desks import Desks
from splashdeck.services.surroundings import Environments
from splashdeck.services.workers.tokens import WorkerTokens
from splashdeck.store.store import Store
from splashdeck.system.background import Background
from splashdeck.system.paths import DataFolder
from splashdeck.system.processes import Supervisor
from splashdeck.system.redaction import Redactor


@dataclass(frozen=True)
class Core:
    data: DataFolder
    store: Store
    bus: Bus
    redactor: Redactor
    supervisor: Supervisor
    environments: Environments
    agents: Agents
    background: Background
    tokens: WorkerTokens
    desks: Desks

    @property
    def keeps_history(self) -> bool:
        return self.store.database.path is not None
