"""The goals that the same visitors would have reached on a site with one thing changed."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from navcore.core.arrays import Bools, Floats, largest_first, total_by
from navcore.core.errors import InputError
from navcore.core.result import Result
from navcore.core.stats import Z_95, Estimate, Share
from navcore.core.wording import amount, counted, percent
from navcore.journeys.chain import GoalChain

if TYPE_CHECKING:
    import pandas as pd

_MOST_PAGES = 100
# Pages are compared by what keeping this share of their exits would bring.
_KEPT = 0.1


@dataclass(frozen=True, eq=False, repr=False)
class WhatIf(Result):
    """Sessions that may still be open are left out."""

    goal: str
    goal_value: float
    change: str
    assumption: str
    sessions: int
    now: int
    then: Estimate
    # Narrower than `then`, since much of the chance in `now` and in `then` is the same.
    gain: Estimate

    @property
    def sentence(self) -> str:
        gain, low, high = self.gain
        size, ends = abs(gain), sorted(np.sign(gain) * np.array([low, high]))
        if size < 0.5:
            return f"If {self.change}, the goals would stay at {self.now:,}."
        worth = f", worth about {amount(size * self.goal_value)}" * bool(self.goal_value)
        return (
            f"If {self.change}, about {counted(round(self.then.estimate), 'session')} would reach "
            f"{self.goal} instead of {self.now:,}. That is {size:,.0f} "
            f"{'more' if gain > 0 else 'fewer'} "
            f"(likely {ends[0]:,.0f} to {ends[1]:,.0f}){worth}."
        )

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [("now", self.now, None, None), ("then", *self.then), ("gain", *self.gain)]
        return pd.DataFrame(rows, columns=["", "goals", "low", "high"])

    def _data(self) -> dict[str, Any]:
        then, low, high = self.then
        return {
            "goal": self.goal,
            "goals": {"now": self.now, "then": then, "low": low, "high": high},
            "gain": self.gain._asdict(),
            "change": self.change,
            "assumption": self.assumption,
        }


@dataclass(frozen=True, eq=False, repr=False)
class Opportunities(Result):
    """The pages before the goal, by the goals that a tenth fewer exits would bring."""

    goal: str
    gains: dict[str, float]
    # Of each page's views before the goal, those that were their session's last.
    exits: dict[str, Share]

    @classmethod
    def of(cls, chain: GoalChain) -> "Opportunities":
        """By the slope at today's rates, so one solution serves every page."""
        stays, size = ~chain.is_exit, len(chain.sessions.pages)
        probabilities = chain.solve(np.ones(len(stays), np.bool_)).probabilities
        stayed, left = chain.count(stays), chain.count(~stays)
        slopes = left * probabilities * (stayed + left) / np.maximum(stayed, 1)
        gains, exits, views = (
            total_by(chain.state_pages + 1, values, size + 1)[1:]
            for values in (_KEPT * slopes, left, stayed + left)
        )
        pages = {
            chain.sessions.pages[p]: p
            for p in largest_first(gains)[:_MOST_PAGES]
            if views[p] > exits[p]
        }
        return cls(
            chain.goal,
            {name: float(gains[page]) for name, page in pages.items()},
            {name: Share(int(exits[page]), int(views[page])) for name, page in pages.items()},
        )

    @property
    def sentence(self) -> str:
        if not any(self.gains.values()):
            return f"Nobody leaves a page that leads to {self.goal}."
        page, gain = next(iter(self.gains.items()))
        return f"A tenth fewer exits would bring the most on {page}: about {gain:,.0f} more goals."

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [(page, own.total, own.value, self.gains[page]) for page, own in self.exits.items()]
        return pd.DataFrame(
            rows, columns=["page", "views before the goal", "exit rate", "goals gained"]
        )


class Scenarios:
    def __init__(self, chain: GoalChain, goal_value: float) -> None:
        self._chain, self._goal_value = chain, goal_value

    def exit_rate(self, page: str, rate: float) -> WhatIf:
        """The page's states keep their order: each moves the same part of the way to 0 or to 1."""
        if not 0 <= rate <= 1:
            raise InputError(
                f"An exit rate runs from 0 to 1, such as 0.25 for 25%. This is {rate:g}."
            )
        chain, here = self._chain, self._states_of(page)
        stayed, left = chain.count(~chain.is_exit), chain.count(chain.is_exit)
        own, now = (
            left / np.maximum(stayed + left, 1),
            left[here].sum() / (stayed + left)[here].sum(),
        )
        staying = 1 - own * rate / now if rate < now else (1 - own) * (1 - rate) / (1 - now)
        return self._result(
            f"the exit rate of {page} went from {percent(now)} to {percent(rate)}",
            "It assumes that those who would stay go on like those who stay now. They may be less "
            "keen, so a gain is likely to be smaller.",
            ~(here[chain.sources] & chain.is_exit),
            np.where(here, staying, 1),
        )

    def skip(self, page: str) -> WhatIf:
        """Everyone goes on at once, to the next pages that are no further from the goal."""
        chain, here = self._chain, self._states_of(page)
        chances = chain.solve(np.ones(len(chain.sources), np.bool_)).probabilities
        is_forward = ~chain.is_exit & (chances[chain.targets] >= chances[chain.sources] - 1e-9)
        return self._result(
            f"visitors skipped {page}",
            "It assumes that everyone is taken on to the pages that follow it, and goes on like "
            "those who get there now. Some would only leave a step later, so a gain is likely to "
            "be smaller.",
            ~here[chain.sources] | is_forward,
        )

    def raise_segment(self, attribute: str, value: str, page: str) -> WhatIf:
        """The segment lands where it does now. On `page`, or on all, it moves as the others do."""
        chain, known = self._chain, self._chain.sessions.attributes.get(attribute)
        if known is None or value not in known.values:
            raise InputError(f"No finished session has {attribute} = {value}.")
        members = known.codes == known.values.index(value)
        if members.all():
            raise InputError(f"Every session has {attribute} = {value}, so there are no others.")
        here = self._states_of(page) if page else chain.state_pages >= 0
        return self._result(
            f"sessions where {attribute} is {value} did as the others do on {page or 'every page'}",
            "It assumes that the whole gap can be closed. If these visitors are just less keen, "
            "the gain is smaller.",
            members[chain.owners] != here[chain.sources],
            members=members,
        )

    def _states_of(self, page: str) -> Bools:
        chain = self._chain
        if page == chain.goal:
            raise InputError(
                f"{page} is the goal, and leaving it loses nothing. Choose a page before it."
            )
        here: Bools = chain.state_pages == (
            chain.sessions.id_of(page) if chain.sessions.has_page(page) else -2
        )
        if not chain.count(~chain.is_exit)[here].any():
            raise InputError(
                f"No session goes on from {page} before the goal, so the data does not say where "
                "visitors would go."
            )
        return here

    def _result(
        self,
        change: str,
        assumption: str,
        moves: Bools,
        staying: Floats | None = None,
        members: Bools | None = None,
    ) -> WhatIf:
        """Only `members` meet the change. The others' goals stay as they were counted."""
        converted = self._chain.converted
        members = np.ones(len(converted), np.bool_) if members is None else members
        solution, now = self._chain.solve(moves, staying), int(converted.sum())
        then = members.sum() * float(solution.probabilities[0]) + int(converted[~members].sum())
        # How far each session pulls the goals now, and the goals then.
        means = np.where(
            members, converted[members].mean(), converted[~members].sum() / max((~members).sum(), 1)
        )
        pulls_now = converted - means
        pulls_then = members.sum() * solution.influences + pulls_now * ~members
        margin, gain_margin = (
            Z_95 * float(np.linalg.norm(p)) for p in (pulls_then, pulls_then - pulls_now)
        )
        return WhatIf(
            self._chain.goal,
            self._goal_value,
            change,
            assumption,
            len(converted),
            now,
            Estimate(
                float(then), max(float(then) - margin, 0), min(float(then) + margin, len(converted))
            ),
            Estimate(*(float(then) - now + shift for shift in (0, -gain_margin, gain_margin))),
        )
