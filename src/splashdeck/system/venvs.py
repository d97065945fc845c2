"""How a virtual environment of Python's is laid out."""

import os
import re
import sys
from pathlib import Path

if sys.platform == "win32":
    PROGRAMS, PYTHON_NAME, PACKAGES = "Scripts", "python.exe", "Lib/site-packages"

    def script_name(program: Path) -> str | None:
        """An installer makes a launcher that ends in a zip archive, which Python can run too."""
        import zipfile

        return program.stem if program.suffix == ".exe" and zipfile.is_zipfile(program) else None

else:
    PROGRAMS, PYTHON_NAME, PACKAGES = "bin", "python", "lib/py*/*-packages"
    _SCRIPT = re.compile(rb"#!(.*\n'''exec')?.*python")

    def script_name(program: Path) -> str | None:
        """The command, if it is a script that names the Python to run it."""
        if not program.is_file():
            return None
        with program.open("rb") as file:
            return program.name if _SCRIPT.match(file.read(4096)) else None


def moved(text: bytes, old: Path, new: Path) -> bytes:
    """A path file's text with `new` for the folder `old`. Windows' are also written with slashes, and as literals."""
    for separator in dict.fromkeys((os.sep, "/", os.sep.replace("\\", "\\\\"))):
        before, after = (bytes(folder).replace(os.sep.encode(), separator.encode()) for folder in (old, new))
        ends = re.escape(os.sep.encode())
        text = after.join(re.split(re.escape(before) + rb"(?=[/%b'\"\r\n]|$)" % ends, text))
    return text
