"""Wrong turns: the clicks after which success drops, or people turn back.

Those who leave a page are compared by the click that they chose there first. Counting every click
would blame all that lost people click, since they click more.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np

from navcore.core.arrays import Bools, Ints
from navcore.core.outcomes import FAILURE, UNKNOWN
from navcore.core.stats import Share, exact_p_value
from navcore.core.wording import counted, path_text, readable
from navcore.studies.attempts import Attempts

# The probability, for one task, that any click is called a wrong turn by chance.
ALPHA = 0.05
_FEWEST_TAKERS, _SMALLEST_GAP, _MOST_SUSPECTS = 3, 0.1, 4

Harm = Literal["fail", "turn back"]
Verdict = Literal["clear", "could be chance", "too few to tell"]


@dataclass(frozen=True, eq=False)
class Turn:
    page: str
    to: str
    harm: Harm
    # Those who chose it, as places among the attempts. For failing, only those with an outcome.
    takers: Ints
    are_harmed: Bools
    # Those who chose another click on the page.
    others: Share
    verdict: Verdict = "could be chance"

    @property
    def harmed(self) -> Share:
        return Share.of(self.are_harmed)

    @property
    def gap(self) -> float:
        return self.harmed.value - self.others.value

    @property
    def p_value(self) -> float:
        return exact_p_value(self.harmed, self.others)

    @property
    def text(self) -> str:
        return path_text((self.page, self.to))

    @property
    def harm_text(self) -> str:
        return f"{self.harmed.hits:,} of {self.harmed.total:,} {self.harm}"

    @property
    def sentence(self) -> str:
        own, others = self.harmed, self.others
        return (
            f"Of the {own.total:,} whose first choice on {readable(self.page)} is "
            f"{readable(self.to)}, {own.hits:,} {self.harm}, against {others.hits:,} of the "
            f"{others.total:,} who choose otherwise."
        )


@dataclass(frozen=True)
class Turns:
    # The one that harms the most attempts first.
    clear: list[Turn]
    # The largest gaps among the others.
    suspects: list[Turn]
    # The comparisons that had enough attempts to show anything.
    tested: int
    sentence: str

    @property
    def listed(self) -> list[Turn]:
        return [*self.clear, *self.suspects]


def find_turns(attempts: Attempts) -> Turns:
    """By Fisher's exact test, with Tarone's correction for the clicks that could be tested."""
    turns = list(_candidates(attempts))
    floors = np.array([_lowest_p_value(turn) for turn in turns])
    divisor = next(k for k in range(1, len(turns) + 2) if (floors <= ALPHA / k).sum() <= k)
    limit, tested = ALPHA / divisor, int((floors <= ALPHA / divisor).sum())
    worse = [
        replace(turn, verdict="too few to tell" if floor > limit else turn.verdict)
        for turn, floor in zip(turns, floors, strict=True)
        if turn.gap >= _SMALLEST_GAP
    ]
    worse.sort(key=lambda turn: (-turn.gap * turn.harmed.total, turn.page, turn.to, turn.harm))
    found = [t for t in worse if t.verdict != "too few to tell" and t.p_value <= limit]
    clear = [replace(t, verdict="clear") for t in found if _stands_alone(t, found, attempts)]
    told = {(turn.page, turn.to) for turn in found}
    rest = [t for t in worse if (t.page, t.to) not in told and t.harmed.hits > 1]
    suspects = [t for t in rest if _stands_alone(t, found, attempts, 1)][:_MOST_SUSPECTS]
    return Turns(_one_for_each_click(clear), suspects, tested, _sentence(attempts, clear, tested))


def _candidates(attempts: Attempts) -> Iterator[Turn]:
    """Each click that someone chose, on a page where others chose otherwise."""
    # For each page, the paths that leave it: their places, their choice, and if they come back.
    choices: dict[str, list[tuple[int, str, bool]]] = defaultdict(list)
    for place, path in enumerate(attempts.paths):
        last, seen = {page: step for step, page in enumerate(path)}, set()
        for step, (page, to) in enumerate(pairwise(path)):
            # Going straight back is the end of a wrong turn, and no choice of its own.
            if page not in seen and to not in seen:
                choices[page].append((place, to, last[page] > step))
            seen.add(page)
    order = np.argsort(attempts.places, kind="stable")
    takers = np.split(order, np.cumsum(np.bincount(attempts.places))[:-1])
    for page, made in choices.items():
        places, targets, returns = zip(*made, strict=True)
        if len({*targets}) < 2:
            continue
        rows = np.concatenate([takers[place] for place in places])
        sizes = [len(takers[place]) for place in places]
        names, codes = np.unique(targets, return_inverse=True)
        chosen, outcomes = np.repeat(codes, sizes), attempts.outcomes[rows]
        harms: dict[Harm, tuple[Bools, Bools]] = {
            "fail": (outcomes == FAILURE, outcomes != UNKNOWN),
            "turn back": (np.repeat(returns, sizes), np.ones(len(rows), np.bool_)),
        }
        for harm, (is_harmed, counts) in harms.items():
            for code, to in enumerate(names.tolist()) if is_harmed.any() else ():
                own, others = counts & (chosen == code), counts & (chosen != code)
                if own.any() and others.any():
                    yield Turn(
                        page, to, harm, rows[own], is_harmed[own], Share.of(is_harmed[others])
                    )


def _lowest_p_value(turn: Turn) -> float:
    """Had all the harm fallen on those who chose it."""
    takers, harmed = turn.harmed.total, turn.harmed.hits + turn.others.hits
    if takers < _FEWEST_TAKERS:
        return 1.0
    own = min(takers, harmed)
    return exact_p_value(Share(own, takers), Share(harmed - own, turn.others.total))


def _stands_alone(turn: Turn, found: list[Turn], attempts: Attempts, alpha: float = ALPHA) -> bool:
    """A click that only leads to a later wrong turn is not one itself."""
    kept = np.ones(len(turn.takers), np.bool_)
    for later in found:
        if later.harm == turn.harm and later.page != turn.page:
            for row in np.flatnonzero(np.isin(turn.takers, later.takers)).tolist():
                path = attempts.paths[attempts.places[turn.takers[row]]]
                after = path[path.index(turn.page) + 1 : path.index(later.page) + 1]
                kept[row] &= not after or turn.page in after
    rest = replace(turn, are_harmed=turn.are_harmed[kept])
    return rest.gap >= _SMALLEST_GAP and rest.p_value <= alpha


def _one_for_each_click(turns: list[Turn]) -> list[Turn]:
    """Failing says more than turning back."""
    failing = {turn.text for turn in turns if turn.harm == "fail"}
    return [turn for turn in turns if turn.harm == "fail" or turn.text not in failing]


def _sentence(attempts: Attempts, clear: list[Turn], tested: int) -> str:
    size = counted(len(attempts), "attempt")
    if clear:
        return f"{counted(len({turn.text for turn in clear}), 'wrong turn')}. {clear[0].sentence}"
    if not (attempts.outcomes == FAILURE).any() and not attempts.backtracks.any():
        return f"In {size}, nobody is known to have failed, and nobody turned back."
    if not tested:
        return (
            f"There are too few attempts to tell where people go wrong: in {size}, no "
            "click was both chosen and passed over often enough to be judged."
        )
    return (
        f"No click stands out beyond chance, in {counted(tested, 'comparison')} among {size}."
        + " With so few, only a large drop could show." * (len(attempts) < 50)
    )
