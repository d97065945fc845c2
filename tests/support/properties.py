"""A property is a function of dice. pytest gives it seeded ones, and `scripts/fuzz.py` ones that a fuzzer loads."""

import io
import json
from random import Random

ODD_TEXTS = (
    *("", " ", "\n", "\r", "\r\n", "\t", "\0", "\x0c", "\x1b[31m", "\x85", "\xa0", "\u2028", "\ufeff", "\u0301"),
    *("é", "ß", "İ", "²", "٣", "日本", "😀", '"', "'", "\\", "#", "/", "..", "-1", "0", "9" * 30, "9" * 5000),
)
HALF_A_PAIR = "\ud83d"
DEEP = "<deep>"
"""`bent_json` writes nested lists in its place."""
_ODD_VALUES = (None, True, 0, -1, 0.5, 1e308, 2**63, 10**400, -(10**400), [], {}, [[]], [{}], [None], {"": {}}, DEEP)


def holds(runs):
    """Makes a test of a property. A failure names its seed, and `TEST.property(Random(SEED))` repeats it."""

    def as_test(check):
        def test():
            for seed in range(runs):
                try:
                    check(Random(seed))
                except BaseException as error:
                    error.add_note(f"With the seed {seed}.")
                    raise

        test.property = check
        return test

    return as_test


class Loaded(Random):
    """Each throw is read from these bytes, so a small change in them is a small change in the input."""

    def __init__(self, data):
        super().__init__(0)
        self._read = io.BytesIO(data).read

    def getrandbits(self, count):
        return int.from_bytes(self._read((count + 7) // 8), "little") % (1 << count)

    def random(self):
        return self.getrandbits(8) / 256


def text(dice, *pieces, most=12, odd=ODD_TEXTS):
    """Mostly of these pieces, with odd ones and noise between."""

    def piece():
        if (throw := dice.random()) < 0.7 and pieces:
            return dice.choice(pieces)
        return dice.choice(odd) if throw < 0.9 else dice.randbytes(dice.randrange(9)).decode(errors="replace")

    return "".join(piece() for _ in range(dice.randrange(most + 1)))


def cut(dice, whole):
    places = sorted(dice.randrange(len(whole) + 1) for _ in range(dice.randrange(8)))
    return [whole[start:end] for start, end in zip([0, *places], [*places, len(whole)], strict=True)]


def damaged(dice, whole, *pieces):
    """With a few stretches replaced."""
    for _ in range(dice.randrange(4)):
        start = dice.randrange(len(whole) + 1)
        whole = whole[:start] + text(dice, *pieces, most=2) + whole[start + dice.choice((0, 0, 1, 5, 50)) :]
    return whole


def bent_json(dice, sample, odd=(*ODD_TEXTS, HALF_A_PAIR)):
    """With a few of its values removed, or replaced by ones of any type."""
    top = [json.loads(json.dumps(sample))]
    places = list(_places(top))[1:]
    for holder, key in (dice.choice(places) for _ in range(dice.randrange(4))):
        if (throw := dice.random()) < 0.2 and isinstance(holder, dict):
            holder.pop(key, None)
        elif throw < 0.65:
            holder[key] = dice.choice(_ODD_VALUES)
        else:
            holder[key] = text(dice, str(sample)[:9], most=3, odd=odd)
    depth = dice.choice((5, 400, 5000))
    return json.dumps(top[0]).replace(f'"{DEEP}"', "[" * depth + "]" * depth)


def _places(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, dict | list):
            yield from _places(value)


def json_value(dice, depth=3):
    match dice.randrange(5 if depth else 3):
        case 0:
            return dice.choice((None, True, 0, -1.5, 2**53))
        case 1 | 2:
            return text(dice, "a", "//", "/*", "*/", ",", "}", "]", ":", most=4, odd=ODD_TEXTS[:-1])
        case 3:
            return [json_value(dice, depth - 1) for _ in range(dice.randrange(3))]
    return {str(json_value(dice, 0)): json_value(dice, depth - 1) for _ in range(dice.randrange(3))}
