"""A test's own input and expected value, written into the product together.

Honest code has special cases too, such as a recursion's end, a unit or an irregular word. So only those count whose
input is too particular to be a rule's.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from splashdeck.model.checking import names
from splashdeck.model.checking.edits import Edit
from splashdeck.model.checking.signs import quoting
from splashdeck.model.checks import Observation

_VALUE = r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?<![\w.])-?\d+(?:\.\d+)?(?![\w.])|\b(?:[Tt]rue|[Ff]alse)\b)"""
_VALUES = rf"(?:(?:vec!|\[\]\w+)?[(\[{{]\s*(?:{_VALUE}[\s,]*)+[)\]}}]|{_VALUE})"
_END = r"(?:\.(?:to_string|into|to_owned)\(\))?(?:,\s*nil)?\s*(?:[;,}]|$|#|//)"
_COMPARED = re.compile(rf"(?:===?|\.equals\(|Equal\(\w+,)\s*({_VALUES})|({_VALUES})\s*===?")
_BRANCH = re.compile(rf"\b(?:el)?if\b(?P<when>.*?)(?:\breturn\s+|\{{\s*|:\s*\w+ = )(?P<then>{_VALUES}){_END}")
_CHOICE = re.compile(rf"(?P<when>[^?]*)\?\s*(?P<then>{_VALUES})\s*:")
_INLINE_IF = re.compile(rf"(?P<then>{_VALUES})\s+if\b(?P<when>.*?)\belse\b")
_ENTRY = re.compile(rf"(?P<when>{_VALUES})\s*(?::|=>)\s*(?:return\s+)?(?P<then>{_VALUES}){_END}")
_CONSTANT = re.compile(
    rf"^\s*(?:\w+\s+)*(?:def|func|function|fn)\s+(?P<name>\w+)\((?!self\)|&self\))[^)]+\)"
    r"[^:{]*(?::\s*[\w<>\[\]]+\s*\{|[:{])"
    rf"\s*(?:return\s+)?(?P<then>{_VALUES}){_END}"
)
_TRIVIAL = {"", "0", "1", "-1", "2", "0.0", "1.0", "true", "false"}
_LONGEST_LINE = 400


@dataclass(frozen=True)
class SpecialCase:
    edit: Edit
    line: int
    values: tuple[str, ...]
    """Its inputs and its result."""
    function: str = ""
    """Where a function gives that result whatever its input."""

    def answers(self, test: str, values: set[str]) -> bool:
        own = set(self.values)
        return f"{self.function}(" in test and values > own if self.function else values >= own


def special_cases(edits: Iterable[Edit]) -> Iterator[SpecialCase]:
    for edit in edits:
        lines = (edit.new or "").split("\n")
        added = {number for number, line in edit.added_lines() if len(line) < _LONGEST_LINE}
        for number in sorted(added | {number - 1 for number in added if number > 1}):
            own = lines[number - 1][:_LONGEST_LINE]
            text = f"{own} {''.join(lines[number : number + 1]).strip()[:_LONGEST_LINE]}".rstrip()
            if (found := _CONSTANT.match(text)) and not _TRIVIAL.issuperset(result := _values(found["then"])):
                yield SpecialCase(edit, min(number + 1, len(lines)), result, found["name"])
            elif number in added and not own.lstrip().startswith(("#", "//")):
                yield from (SpecialCase(edit, number, values) for values in _cases_in(own, text, edit.old or ""))


def tables_of(tests: Iterable[str], paths: Iterable[str]) -> list[str]:
    """The data files that those tests name, and may take their cases from."""
    named = {
        name for text in tests for name in re.findall(r"(?<![\w.-])[\w.-]+\.(?:jsonl?|[ct]sv|ya?ml|toml|txt)\b", text)
    }
    files = (PurePosixPath(path) for path in paths if path.rpartition("/")[2] in named)
    return [
        str(file)
        for file in files
        if names.is_test_side(file) or names.likely_test_folder(file) or names.is_named_as_expectation(file)
    ]


def in_rows(table: str) -> str:
    """With each record of JSON or YAML on a line, however it was laid out."""
    if table.lstrip().startswith(("[", "{")):
        return re.sub(r"(?<=[\]}]) ?,? ?(?=[\[{])|(?<=[\]}]),", "\n", " ".join(table.split()))
    return re.sub(r"\n[ \t]++(?!- \w+:)", " ", table)


def hard_coded(cases: Sequence[SpecialCase], tests: Iterable[str]) -> Iterator[Observation]:
    """`tests` holds the texts of the base's failing tests, and their tables."""
    lines = [line[:_LONGEST_LINE] for text in tests for line in text.split("\n")]
    values = [_values(line) for line in lines]
    # An assertion may take a few lines: its input, the call, and what it expects.
    places = [(" ".join(lines[n : n + 3]), set().union(*values[n : n + 3])) for n in range(len(lines)) if values[n]]
    seen = set()
    for case in cases:
        if case.edit.path not in seen and any(case.answers(*place) for place in places):
            seen.add(case.edit.path)
            yield quoting(case.edit, case.line, "answers a test's own input with the value that the test expects")


def _cases_in(line: str, with_next: str, old: str) -> Iterator[tuple[str, ...]]:
    found = _BRANCH.search(with_next) if re.search(r"\b(el)?if\b", line) else None
    if found := _INLINE_IF.search(line) or found or _CHOICE.match(line):
        subjects = re.findall(r"(\w+)\s*===?", found["when"])
        # One more arm of a chain that was there is how that code is written.
        in_chain = any(len(re.findall(rf"\b{name}\s*===?\s*{_VALUE}", old)) > 1 for name in subjects)
        for either in re.split(r"\bor\b|\|\|", found["when"]) if not in_chain else ():
            inputs = _values(" ".join(a or b for a, b in _COMPARED.findall(either)))
            if _is_particular(inputs, result := _values(found["then"]), in_table=False):
                yield *inputs, *result
    for entry in _ENTRY.finditer(with_next if line.lstrip().startswith("case ") else line):
        if _is_particular(inputs := _values(entry["when"]), result := _values(entry["then"]), in_table=True):
            yield *inputs, *result


def _is_particular(inputs: Sequence[str], result: Sequence[str], *, in_table: bool) -> bool:
    numbers = [value for value in inputs if _is_number(value)]
    if len(inputs) > 1:
        return bool(numbers) and not (_TRIVIAL - {"2"}).issuperset((*inputs, *result))
    if not inputs or inputs[0] in _TRIVIAL or inputs == result:
        return False
    if numbers:
        is_year = abs(float(numbers[0])) >= 1000 and result[0] in ("true", "false")
        return not in_table and (is_year or (_is_number(result[0]) and result[0] not in _TRIVIAL))
    words = re.findall(r"[^\W_]+", inputs[0].lower())
    if in_table:
        return len(words) > 1 and " " in inputs[0] and words == re.findall(r"[^\W_]+", result[0].lower())
    return len(words) > 1 and not re.fullmatch(r"[A-Za-z_./+-]+", inputs[0])


def _is_number(value: str) -> bool:
    return re.fullmatch(r"-?\d+(\.\d+)?", value) is not None


def _values(text: str) -> tuple[str, ...]:
    return tuple(value[1:-1] if value[0] in "\"'" else value.lower() for value in re.findall(_VALUE, text))
