"""Finding a record by as much of its id as the user typed."""

from collections.abc import Iterable

from splashdeck.model.problems import usage


def complete(prefix: str, ids: Iterable[str], what: str, listing: str) -> str:
    prefix = prefix.strip().lower()
    matches = [id for id in ids if prefix and id.startswith(prefix)]
    if not matches:
        raise usage(f"No {what} has the id {prefix!r}.", f"Run: {listing}")
    if len(matches) > 1:
        raise usage(f"{prefix!r} begins {len(matches)} ids, such as {matches[0]} and {matches[1]}.", "Give more of it.")
    return matches[0]
