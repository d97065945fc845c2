"""The window's process. It is apart from the command's, since Qt aborts where it lacks a display or a library."""

import sys
from pathlib import Path

from splashdeck.desktop import visits
from splashdeck.system import instance
from splashdeck.system.paths import DataFolder


def main() -> None:
    data = DataFolder(Path(sys.argv[1]))
    # Of two launches at once, the one that gets the lock shows what the later asked for.
    if instance.claim(data.window) and (visit := visits.take(data)):
        from splashdeck.desktop.window import Window

        Window(data, visit).show()


if __name__ == "__main__":
    main()
