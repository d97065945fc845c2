import contextlib
import functools
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
UNITS = {"": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}
CONSTANT = re.compile(r"^(?:export )?(?:const )?([A-Z_][A-Z_, ]*) = ([\w *<,]+);?$", re.MULTILINE)


@functools.cache
def constants(folder):
    """Each name with its value. Several files of a folder may use one name."""
    found = set()
    files = ROOT.glob("web/src/**/*.ts" if folder == "web" else f"src/splashdeck/{folder}/**/*.py")
    for file in files:
        known = {"MIB": 2**20}
        for line in CONSTANT.finditer(file.read_text(encoding="utf-8")):
            with contextlib.suppress(NameError, SyntaxError):
                exec(f"{line[1]} = {line[2]}", {}, known)
        found |= {
            (name, value << 20 if name.endswith("_MIB") else value)
            for name, value in known.items()
            if type(value) is int
        }
    return found


def test_each_figure_in_the_table_of_limits_is_the_constant_that_its_row_names():
    rows = re.findall(r"\| ([^|\n]+) <!-- (.+) -->", (ROOT / "docs/limits.md").read_text(encoding="utf-8"))
    stated = [
        (*place.split("."), int(number.replace(",", "")) * UNITS[unit])
        for limit, places in rows
        for place, (number, unit) in zip(places.split(), re.findall(r"(\d[\d,]*) ?(.iB)?", limit), strict=True)
    ]
    assert len(stated) > 50
    assert [(folder, name, value) for folder, name, value in stated if (name, value) not in constants(folder)] == []
