"""Carries events from the services to whoever listens."""

from collections.abc import Callable

from splashdeck.api.events import Event


class Bus:
    def __init__(self) -> None:
        self.listeners: set[Callable[[Event], None]] = set()

    def publish(self, event: Event) -> None:
        for listener in tuple(self.listeners):
            listener(event)
