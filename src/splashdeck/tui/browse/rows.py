"""Sessions as rows of a list, in columns."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len
from rich.text import Text

from splashdeck.model.sessions import Session
from splashdeck.model.statuses import OF_NEED, Status, session_status
from splashdeck.system.display import one_line
from splashdeck.tui.mirror import Mirror
from splashdeck.tui.words import mark, title_of, when

Cell = tuple[str, str]
"""Outside text, and its style."""

_WIDEST = 106


def columns(rows: Sequence[Sequence[Cell]], width: int) -> list[Text]:
    """The first column gives way, down to a third of the width."""
    safe = [[(one_line(text), style) for text, style in row] for row in rows]
    widths = [max(cell_len(text) for text, _ in column) for column in zip(*safe, strict=True)]
    if widths:
        room = min(width, _WIDEST)
        widths[0] = min(widths[0], max(room - sum(size + 2 for size in widths[1:] if size), room // 3))
    lines = []
    for row in safe:
        cells = [(Text(text, style), size) for (text, style), size in zip(row, widths, strict=True) if size]
        for cell, size in cells:
            cell.truncate(size, overflow="ellipsis", pad=True)
        lines.append(Text("  ", no_wrap=True, overflow="ellipsis").join(cell for cell, _ in cells))
        lines[-1].rstrip()
    return lines


def session_cells(mirror: Mirror, session: Session, folder: str) -> list[Cell]:
    """A project is named where it is not the one in `folder`."""
    status = session_status(session, task := mirror.task_of(session))
    attempt = task and task.race and mirror.standing_of(task, session).attempt
    agent = f"{session.agent_name} {attempt}" if attempt else session.agent_name
    project = mirror.projects.get(session.project)
    elsewhere = f" in {project.name}" if project and project.folder != folder else ""
    kind = "Design · " if session.is_design else "Plan · " if mirror.is_whole(session) else ""
    kind += f"#{session.item.number} · " if session.item else ""
    return cells_of(session, status, (kind + agent + elsewhere, "dim"))


def cells_of(session: Session, status: Status, where: Cell) -> list[Cell]:
    """What it needs the user for comes first, but a verdict says more than that it finished."""
    if (item := session.attention) and (item.kind != "finished" or status == "idle"):
        status = OF_NEED[item.kind]
    return [
        (title_of(session), ""),
        ("", "") if status == "idle" else mark(status),
        (when(session.updated), "dim"),
        where,
    ]


def session_rows(mirror: Mirror, sessions: Iterable[Session], folder: str, width: int) -> list[tuple[Text, str]]:
    """Each with its id."""
    cells = {session.id: session_cells(mirror, session, folder) for session in sessions}
    return list(zip(columns([*cells.values()], width), cells, strict=True))
