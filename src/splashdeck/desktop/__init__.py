"""The workbench in a native window."""

from pathlib import Path

NAME = "Splashdeck"


def icon(kind: str) -> Path:
    return Path(__file__).with_name("icons") / f"splashdeck.{kind}"
