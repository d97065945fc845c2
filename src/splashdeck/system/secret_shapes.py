"""What secrets look like, in text and among variables.

A known token keeps its public prefix (`ghp_[redacted]`), so a stream holds back only what may be the secret part.
No pattern spans shell syntax: a mask must not be able to hide what a command does from the person approving it.
"""

import re
from collections.abc import Iterator

MIN_VALUE = 8
"""A shorter value would match ordinary words."""
LONGEST_LEAD = 80

_WORD = "[A-Za-z0-9_-]"
_NAMES = "KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?"
_SECRET_NAME = re.compile(rf"(?:{_NAMES})S?(?:_|\d*$)|(?:^|_)(?:PASS|PAT|AUTH)(?:_|$)|_PWD$", re.IGNORECASE)
_PLACE_NAME = re.compile(r"_(?:FILE|PATH|DIR|SOCK|STORE|TYPE|METHOD|MODE|HELPER|NAME)$|^GOOGLE_APPLICATION", re.I)
_USER_IN_URL = re.compile(r"://[^/\s]+@")
# No quote, space, bracket or shell operator.
_VALUE = r"[A-Za-z0-9._+/=@!#$%*^~?:-]"
_NOT_A_NAME = r"(?!\$|[a-z_.]+\))"  # a variable of the shell's, or one passed as an argument
_NOT_A_CALL = r"(?![(\[])"
ASSIGNED = (
    *("TOKEN", "SECRET", "SECRET_KEY_BASE", "PASSWORD", "PASSWD", "PASSPHRASE", "_PASS", "CREDENTIALS?"),
    *(f"{kind}_?KEY" for kind in ("API", "SECRET", "ACCESS", "PRIVATE")),
)
_KEY_BLOCK = "-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_KEY_BODY = r"(?>(?:(?!-----END )[\s\S]){0,16000})"
# Tools put line numbers and other marks before each line, so the lines are found one by one.
_KEY_LINE = re.compile(
    r"""(?:(?<=\\)n|(?<=\n)\+)?([A-Za-z0-9+/=]{40,}+|[A-Za-z0-9+/=]{4,}+(?=[\s\d\\nrtE"',:+>|-]{0,24}-----END ))"""
)


def _token(lead: str, characters: str, least: int, then: str = "") -> tuple[str, str, str]:
    return lead, f"({characters}{{{least},}}+){then}", f"{characters}*+"


# Each shape: its public lead, the secret that follows, and what an unfinished secret looks like.
_ISSUED = {
    "Anthropic, OpenAI or OpenRouter key": _token("sk-(?:ant|proj|or|svcacct|admin)-", _WORD, 16),
    "model provider's key": _token("sk-(?<![A-Za-z0-9]sk-)", "[A-Za-z0-9]", 20),
    "Stripe key": _token("k_(?<=[sr]k_)(?:live|test)_", "[A-Za-z0-9]", 16),
    "GitHub token": _token("gh[pousr]_", "[A-Za-z0-9]", 20),
    "fine-grained GitHub token": _token("github_pat_", "[A-Za-z0-9_]", 20),
    "GitLab token": _token("glpat-", _WORD, 20),
    "Slack token": _token("xox[abeprs]-", _WORD, 10),
    "AWS access key": _token("A[KS]IA", "[A-Z0-9]", 16),
    "Google API key": _token("AIza", _WORD, 30),
    "Google access token": _token("ya29\\.", _WORD, 20),
    "npm token": _token("npm_", "[A-Za-z0-9]", 36),
    "PyPI token": _token("pypi-Ag", _WORD, 30),
    "Hugging Face token": _token("hf_", "[A-Za-z0-9]", 30),
    "Groq key": _token("gsk_", "[A-Za-z0-9]", 30),
    "xAI key": _token("xai-", "[A-Za-z0-9]", 30),
    "Splashdeck worker's token": _token("sdw_", "[0-9a-f]", 32),
    "JSON Web Token": ("eyJ", rf"({_WORD}{{10,2000}}+\.eyJ{_WORD}{{10,}}+\.{_WORD}*+)", "[A-Za-z0-9._-]*+"),
}
_SHAPES = (
    *_ISSUED.values(),
    _token("Bearer ", "[A-Za-z0-9._~+/=-]", 20),
    _token("uthorization: (?:Basic|token) ", "[A-Za-z0-9._~+/=-]", 8),
    *(_token(rf"{name}=[\"']?{_NOT_A_NAME}", _VALUE, MIN_VALUE, _NOT_A_CALL) for name in ASSIGNED),
    _token(rf"KEY=[\"']?{_NOT_A_NAME}", _VALUE, 20, _NOT_A_CALL),  # a short one is as likely a SORT_KEY
    _token(r"://[\w.%+-]{0,64}:(?!\$)", r"[\w.%+~!*=$^,-]", 1, "@"),
    _token("://", "[A-Za-z0-9]", 20, "@"),
)
_WHOLE = tuple(re.compile(lead + secret) for lead, secret, _ in _SHAPES)
_KEY_BLOCKS = re.compile(f"{_KEY_BLOCK}({_KEY_BODY})")
UNFINISHED = (
    *(re.compile(rf"{lead}({part})\Z") for lead, _, part in _SHAPES),
    re.compile(rf"{_KEY_BLOCKS.pattern}\Z"),
)


def shaped_spans(text: str) -> Iterator[tuple[int, int]]:
    for pattern in _WHOLE:
        start = 0
        while match := pattern.search(text, start):
            yield match.span(1)
            start = max(match.start() + 1, match.end() - LONGEST_LEAD)  # its end may be the next one's lead
    for block in _KEY_BLOCKS.finditer(text):
        yield from (line.span(1) for line in _lines_of(block))


def issued_tokens(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Those whose lead tells who issued them, each with its kind. The first group is the secret part."""
    for kind, pattern in zip(_ISSUED, _WHOLE, strict=False):
        yield from ((kind, match) for match in pattern.finditer(text))


def private_keys(text: str) -> Iterator[tuple[int, list[str]]]:
    """Where each begins, and its lines."""
    return ((block.start(), [line[1] for line in _lines_of(block)]) for block in _KEY_BLOCKS.finditer(text))


def _lines_of(block: re.Match[str]) -> Iterator[re.Match[str]]:
    return _KEY_LINE.finditer(block.string, block.start(1), block.end() + len("-----END "))


def holds_a_secret(name: str, value: str) -> bool:
    """By a variable's name, or by its value."""
    if name == "PATH":
        return False
    return is_secret_variable(name, value) or bool(_USER_IN_URL.search(value)) or any(shaped_spans(value))


def is_secret_variable(name: str, value: str) -> bool:
    is_count = value.isdigit() and "TOKENS" in name.upper()  # such as MAX_THINKING_TOKENS
    return bool(_SECRET_NAME.search(name)) and not _PLACE_NAME.search(name) and not is_count
