"""A learned automaton: its counts, and the probabilities that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from navcore.automata.backoff import Backoff
from navcore.automata.first_order import FirstOrder
from navcore.automata.forecast import Forecast
from navcore.automata.initial import first_order_counts
from navcore.automata.kernels.compatibility import PRIOR_STRENGTH
from navcore.automata.kernels.walking import walk
from navcore.automata.url_tree import UrlTree
from navcore.core.arrays import Ints, heaviest, offsets_of, row_numbers, sum_by
from navcore.core.counting import Table, count_pairs, stacked
from navcore.core.errors import InputError
from navcore.core.sessions import Sessions
from navcore.core.settings.analysis import AutomatonSettings
from navcore.core.stats import Share, exit_rate


@dataclass(frozen=True, eq=False, repr=False)
class Automaton:
    """A deterministic automaton with counts. State 0 is the start, and `len` counts it.

    The transitions of state `s` are `edge_offsets[s]:edge_offsets[s + 1]`, sorted by page. A
    state's visits are its `ends` plus the counts of its transitions.

    The anchored model smooths its counts and follows any session. Alergia and the HPA use their
    counts as they are, and lose a session that takes a transition they never saw.
    """

    settings: AutomatonSettings
    pages: tuple[str, ...]
    initial_states: int
    ends: Ints
    edge_offsets: Ints
    edge_pages: Ints
    edge_counts: Ints
    edge_targets: Ints
    # Those of `ends` where the log ended, so that the visitor may not have left.
    open_ends: Ints
    # Whether the smoothing draws on related pages. It does not in a file of version 1.
    uses_related_pages: bool

    def __len__(self) -> int:
        return len(self.ends)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Automaton) and all(
            np.array_equal(getattr(self, field.name), getattr(other, field.name))
            for field in fields(self)
        )

    def __repr__(self) -> str:
        return (
            f"<Automaton: {self.settings.model}, {len(self):,} states, {len(self.pages):,} pages>"
        )

    @property
    def is_anchored(self) -> bool:
        return self.settings.learner.is_anchored

    @cached_property
    def edge_sources(self) -> Ints:
        return row_numbers(self.edge_offsets)

    @cached_property
    def visits(self) -> Ints:
        return self.ends + sum_by(self.edge_sources, self.edge_counts, len(self))

    @cached_property
    def entering(self) -> Table:
        """For each state, the views of each page that lead into it."""
        shape = (len(self), len(self.pages))
        return count_pairs(self.edge_targets, self.edge_pages, shape, self.edge_counts)[0]

    @cached_property
    def state_pages(self) -> Ints:
        """The page that enters each state most often, or -1. In an anchored state, the only one."""
        rows = row_numbers(self.entering.offsets)
        return np.append(self.entering.columns, -1)[heaviest(rows, self.entering.values, len(self))]

    def exit_rate(self, state: int) -> Share | None:
        """The share of a state's visits that leave. None if too many may have gone on unseen."""
        still_open = int(self.open_ends[state])
        return exit_rate(int(self.ends[state]) - still_open, still_open, int(self.visits[state]))

    def edges_of(self, state: int) -> slice:
        return slice(self.edge_offsets[state], self.edge_offsets[state + 1])

    def states_along(self, sessions: Sessions) -> Ints:
        """The state after each page view, or -1 where the automaton cannot follow."""
        return walk(
            self.edge_offsets,
            self.edge_pages,
            self.edge_targets,
            self._fallback,
            sessions.ids_among(self.pages),
            sessions.offsets,
        )

    def forecast(self, states: Ints, names: Sequence[str], name_ids: Ints) -> Forecast:
        """What comes after each of `states`. Its page's name places a new page in its folder."""
        known = states >= 0
        visits = np.where(known, self.visits[states], 0)
        if not self.is_anchored:
            nothing = np.zeros(len(self.pages) + 1)
            weights = 1 / np.maximum(visits, 1)[:, None]
            return Forecast(self._table, states[:, None], weights, nothing, np.zeros(len(states)))
        pages = np.where(known, np.where(states, self.state_pages[states], len(self.pages)), -1)
        prior = self._chain.forecast(pages)
        own = 1 / (visits + PRIOR_STRENGTH)
        forecast = Forecast(
            self._table,
            np.column_stack([states, np.where(known, len(self) + pages, -1)]),
            np.column_stack([own, own * PRIOR_STRENGTH]),
            prior.base,
            prior.base_weights * own * PRIOR_STRENGTH,
        )
        if not self.uses_related_pages:
            return forecast
        pages = np.where(states == 0, -1, pages)
        folders = np.where(states == 0, -1, self.url_tree.locate(pages, names, name_ids))
        return self.backoff.refine(forecast, pages, folders)

    @cached_property
    def url_tree(self) -> UrlTree:
        return UrlTree.of(self.pages)

    @cached_property
    def backoff(self) -> Backoff:
        return Backoff.of(self._page_counts, self.url_tree)

    def next_pages(self, path: Sequence[str] = ()) -> dict[str, float]:
        """Predict the next page.

        Args:
            path: The pages viewed so far.

        Returns:
            The probability of each next page, likeliest first. The rest of 1 is the exit
            probability. Empty if the automaton cannot follow `path`.

        >>> next(iter(navcore.learn(shop).next_pages(["/checkout/payment"])))
        '/checkout/thank-you'
        """
        probabilities = self._after(path).distribution()[:-1]
        order = np.argsort(-probabilities, kind="stable")[: np.count_nonzero(probabilities > 0)]
        return {self.pages[page]: float(probabilities[page]) for page in order}

    def exit_probability(self, path: Sequence[str]) -> float:
        """Predict whether a session ends.

        Args:
            path: The pages viewed so far.

        Returns:
            The probability that no page follows, or 0 if the automaton cannot follow `path`.

        >>> navcore.learn(shop).exit_probability(["/checkout/thank-you"]) > 0.5
        True
        """
        return max(float(self._after(path).endings()[0]), 0.0)

    def still_open_probability(self, path: Sequence[str]) -> float:
        """The part of `exit_probability` that comes from sessions which the log cut short."""
        state = self._state_after(path)[0]
        return self.exit_probability(path) * float(self.open_ends[state] / max(self.ends[state], 1))

    def log_likelihood(self, path: Sequence[str]) -> float:
        """Score a whole session.

        Args:
            path: Its pages.

        Returns:
            The natural log of the probability of exactly this session. -inf if it cannot occur.

        >>> navcore.learn(shop).log_likelihood(["/", "/search"]) < 0
        True
        """
        session = Sessions.from_paths([path])
        states = np.append(0, self.states_along(session))
        steps = np.append(session.ids_among(self.pages), len(self.pages))
        forecast = self.forecast(states, ["", *path], np.arange(len(states)))
        with np.errstate(divide="ignore"):
            return float(np.log(forecast.probabilities(steps)).sum())

    def simulate(self, count: int, *, seed: int = 0) -> Sessions:
        """Draw random sessions.

        Args:
            count: How many.
            seed: The same seed gives the same sessions.

        Returns:
            Sessions that take the observed transitions in proportion to their counts.

        >>> len(navcore.learn(shop).simulate(100))
        100
        """
        if count < 1:
            raise InputError("Simulate at least one session.")
        random = np.random.default_rng(seed)
        before = offsets_of(self.edge_counts)
        walking, states = np.arange(count), np.zeros(count, np.int64)
        session_index, pages = [], []
        while len(walking):
            draws = random.integers(self.visits[states]) - self.ends[states]
            going = draws >= 0
            chosen = before[self.edge_offsets[states[going]]] + draws[going]
            edges = np.searchsorted(before, chosen, "right") - 1
            walking, states = walking[going], self.edge_targets[edges]
            session_index.append(walking)
            pages.append(self.edge_pages[edges])
        owner = np.concatenate(session_index)
        page_ids = np.concatenate(pages)[np.argsort(owner, kind="stable")]
        drawn = Sessions(page_ids, offsets_of(np.bincount(owner, minlength=count)), self.pages)
        return drawn.select(drawn.lengths > 0)

    def _after(self, path: Sequence[str]) -> Forecast:
        return self.forecast(self._state_after(path), ["", *path], np.array([len(path)]))

    def _state_after(self, path: Sequence[str]) -> Ints:
        return (
            self.states_along(Sessions.from_paths([path]))[-1:] if len(path) else np.zeros(1, int)
        )

    @cached_property
    def _fallback(self) -> Ints:
        """For each page, the state that an unseen transition leads to."""
        if not self.is_anchored:
            return np.full(len(self.pages), -1, np.int64)
        return heaviest(self.state_pages[1:], self.visits[1:], len(self.pages)) + 1

    @cached_property
    def _chain(self) -> FirstOrder:
        return FirstOrder.from_counts(self._page_counts)

    @cached_property
    def _page_counts(self) -> Table:
        return first_order_counts(
            len(self.pages),
            self.state_pages,
            self.ends,
            self.edge_sources,
            self.edge_pages,
            self.edge_counts,
        )[0]

    @cached_property
    def _table(self) -> Table:
        """Each state's counts, its endings last; below them, the rows that smooth them."""
        last = self.edge_offsets[1:]
        counts = Table(
            self.edge_offsets + np.arange(len(self) + 1),
            np.insert(self.edge_pages, last, len(self.pages)),
            np.insert(self.edge_counts, last, self.ends).astype(np.float64),
        )
        if not self.is_anchored:
            return counts
        related = [self.backoff.table] if self.uses_related_pages else []
        return stacked([counts, self._chain.discounted, *related])
