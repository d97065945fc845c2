"""Settles one move, whose daemon has just died. See `Journal.begun`."""

import asyncio
import os
import sys
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.landing.journal import settle

if __name__ == "__main__":
    asyncio.run(settle(Git(Path.cwd(), dict(os.environ)), Path(sys.argv[1])))
