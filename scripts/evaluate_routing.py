"""Plays the real ranking against workers whose pass rates are made up, and prints what it gets out of them.

No agent runs, so this shows how fast the ranking learns, and nothing of any real worker.
"""

import random
import statistics

from splashdeck.model.routing import History, rank
from splashdeck.model.track_records import Result
from splashdeck.model.workers import Profile

TASKS, RUNS, REMEMBERED = 100, 200, 50
FIELDS = {
    "90%, 60% and 30%": ((0.9, 0.6, 0.3), (0.9, 0.6, 0.3)),
    "75%, 70% and 65%": ((0.75, 0.7, 0.65), (0.75, 0.7, 0.65)),
    "90%, 60% and 50%, and the first falls to 30% halfway": ((0.9, 0.6, 0.5), (0.3, 0.6, 0.5)),
}
"""Each worker's pass rate in the first half of the tasks, and in the second."""


def routed(halves, chance):
    """The mean pass rate of the workers that were chosen. Ids break ties, so they are dealt anew."""
    ids = chance.sample("abc", 3)
    profiles = [Profile(id, id, "ready", "", channel="subscription") for id in ids]
    results, given, rates = {id: [] for id in ids}, [], []
    for number in range(TASKS):
        chosen = rank(profiles, History(results, given), None)[0].profile.agent
        rates.append(halves[2 * number // TASKS][ids.index(chosen)])
        results[chosen] = [Result(chosen, "", chance.random() < rates[-1]), *results[chosen]][:REMEMBERED]
        given.insert(0, chosen)
    return statistics.mean(rates)


if __name__ == "__main__":
    print("| Three workers, by their true rates | At random | Routed | Always the best |\n|---|---|---|---|")
    for name, halves in FIELDS.items():
        ours = statistics.mean(routed(halves, random.Random(seed)) for seed in range(RUNS))
        blind, best = (statistics.mean(map(choice, halves)) for choice in (statistics.mean, max))
        print(f"| {name} | {blind:.0%} | {ours:.0%} | {best:.0%} |")
