import re
from pathlib import Path

import splashdeck


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, as in Debian 12, matches `(?:x)*+` wrongly. `(?>(?:x)*)` means the same."""
    possessive = re.compile(r"(?<![\\(])\)([*+?]|\{[\d,]+\})\+")
    files = Path(splashdeck.__file__).parent.rglob("*.py")
    assert [file.name for file in files if possessive.search(file.read_text())] == []


def test_programs_are_found_in_one_place():
    """On Windows, `shutil.which` looks in the present folder first, which may be a stranger's repository."""
    files = Path(splashdeck.__file__).parent.rglob("*.py")
    assert [file.name for file in files if "shutil.which(" in file.read_text()] == ["executables.py"]
