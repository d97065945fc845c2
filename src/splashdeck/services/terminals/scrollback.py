"""The end of a terminal's output, kept so that a screen can be drawn again from it."""

import re

KEPT_CHARS = 500_000
_SLACK = 100_000
_LONGEST_CODE = 4096
# Private modes, such as the alternate screen and bracketed paste; a full reset; and the keypad's two modes.
_SWITCH = re.compile(r"\x1b(?:\[\?([\d;]{1,64})([hl])|([c=>]))", re.ASCII)
_KEYPAD = 66
_ALTERNATE_SCREENS = (47, 1047, 1049)
_MOST_MODES = 64


class Scrollback:
    """Positions count characters since the terminal opened."""

    def __init__(self) -> None:
        self.start = 0
        self.answered = 0
        """Up to here, the program's queries have been given to a client to answer."""
        self._text = ""
        self._modes: dict[int, bool] = {}
        """As the dropped output left them, in the order in which it set them."""

    @property
    def end(self) -> int:
        return self.start + len(self._text)

    @property
    def is_full_screen(self) -> bool:
        modes = _after(self._modes, self._text)
        return any(modes.get(mode) for mode in _ALTERNATE_SCREENS)

    def add(self, text: str) -> None:
        self._text += text
        if len(self._text) > KEPT_CHARS + _SLACK:
            cut = self._boundary(len(self._text) - KEPT_CHARS)
            self._modes = _after(self._modes, self._text[:cut])
            self._text = self._text[cut:]
            self.start += cut

    def read(self, position: int, most: int) -> str:
        return self._text[position - self.start : position - self.start + most]

    def entry(self, near: int) -> tuple[int, str]:
        """A position from which a fresh screen can go on, and codes that put it into the modes that held there."""
        cut = self._boundary(near - self.start) if near > self.start else 0
        modes = _after(self._modes, self._text[:cut])
        return self.start + cut, "".join(f"\x1b[?{mode}{'h' if on else 'l'}" for mode, on in modes.items())

    def _boundary(self, near: int) -> int:
        """A place that is not inside an escape code, and at the start of a line if one is close."""
        far = near + _LONGEST_CODE
        if (line := self._text.find("\n", near, far)) >= 0:
            return line + 1
        return code if (code := self._text.find("\x1b", near, far)) >= 0 else far


def _after(before: dict[int, bool], text: str) -> dict[int, bool]:
    modes = dict(before)
    for numbers, letter, single in _SWITCH.findall(text):
        if single == "c":
            modes.clear()
            continue
        for mode in [_KEYPAD] if single else map(int, filter(None, numbers.split(";"))):
            modes.pop(mode, None)
            modes[mode] = letter == "h" or single == "="
    return dict(list(modes.items())[-_MOST_MODES:])
