"""The task that qualifies a worker. Its data is new each time, so its answer must be worked out."""

import random
from dataclasses import dataclass

from splashdeck.model.settings import TaskSettings
from splashdeck.model.tasks import AskedLimits, Task
from splashdeck.model.words import clipped

DATA, ANSWER = "stock.csv", "reorder.txt"
REQUEST = (
    f"{DATA} lists parts, with how many of each are in stock. Create {ANSWER} beside it, with the code of each part "
    "of which fewer than 10 are in stock: one code to a line, in ascending order, and nothing else."
)
SHOWN_CHECK = f"test -s {ANSWER}"
PASSES, SECONDS = 2, 300


@dataclass(frozen=True)
class Exam:
    data: str
    hidden_check: str
    """It alone holds the answer, which is in no file."""


def new_exam(chance: random.Random) -> Exam:
    codes = chance.sample(range(100_000, 1_000_000), 12)
    low = chance.sample(codes, 4)
    rows = (f"{code},{chance.randint(0, 9) if code in low else chance.randint(10, 99)}\n" for code in codes)
    check = f"""test "$(tr -d '\\r' < {ANSWER} | xargs)" = '{" ".join(map(str, sorted(low)))}'"""
    return Exam("code,in_stock\n" + "".join(rows), check)


def exam_limits(ceilings: TaskSettings) -> AskedLimits:
    return AskedLimits(min(PASSES, ceilings.max_passes or PASSES), min(SECONDS, ceilings.max_seconds or SECONDS))


def result_of(task: Task, last_words: str) -> tuple[bool, str]:
    """Whether it passed, and why. The task is not kept, so this gives its last words and no hint that names it."""
    if task.problem:
        return False, " ".join(f"{task.problem.message} {task.problem.detail}".split())[:400]
    if task.verdict == "passed":
        return True, "Its answer passed the hidden check."
    if task.verification and not task.verification.changed:
        said = f" It said: {clipped(' '.join(last_words.split()))}" if last_words.strip() else ""
        return False, f"It did not write the file that it was asked for.{said}"
    return False, "Its answer was wrong." if task.verdict == "failed" else task.reason
