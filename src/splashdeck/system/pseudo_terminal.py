"""A shell on a pseudo-terminal of this platform's kind."""

import sys

if sys.platform == "win32":
    from splashdeck.system.win_terminal import Pty
else:
    from splashdeck.system.posix_terminal import Pty

__all__ = ["Pty"]
