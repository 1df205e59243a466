"""The anchored automaton as an absorbing chain that ends at the goal, with altered transitions."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order
from scipy.sparse.linalg import lgmres

from navcore.automata.initial import initial_automaton
from navcore.automata.learner import learn_from
from navcore.core.arrays import Bools, Floats, Ints, total_by
from navcore.core.errors import InputError
from navcore.core.sessions import Sessions
from navcore.core.settings import DEFAULTS
from navcore.journeys.goals import Goal


@dataclass(frozen=True, eq=False)
class Solution:
    # For each state, the probability of the goal, and how often a session is there.
    probabilities: Floats
    visits: Floats
    # For each session, how far it pulls `probabilities[0]`. Their spread gives its interval.
    influences: Floats


@dataclass(frozen=True, eq=False)
class GoalChain:
    """Every move of the finished sessions up to the goal, as a row of `sources` and `targets`.

    The last two states are the goal and the exit. With every move counted, the chain gives
    exactly the goals that were counted.
    """

    goal: str
    sessions: Sessions
    converted: Bools
    # The page of each state, or -1.
    state_pages: Ints
    owners: Ints
    sources: Ints
    targets: Ints

    @classmethod
    def of(cls, goal: Goal) -> "GoalChain":
        if not goal.rate.hits:
            raise InputError(f"No finished session in the segment reaches {goal.page}.")
        sessions = goal.sessions_up_to_it()
        automaton = learn_from(
            initial_automaton(sessions, "anchored"), DEFAULTS.automaton
        ).automaton
        size, is_goal = len(automaton), sessions.page_ids == sessions.id_of(goal.page)
        states = np.where(is_goal, size, automaton.states_along(sessions))
        before, lasts = np.roll(states, 1), sessions.offsets[1:] - 1
        before[sessions.offsets[:-1]] = 0
        leavers = np.flatnonzero(~is_goal[lasts])
        return cls(
            goal.page,
            sessions,
            is_goal[lasts],
            np.append(automaton.state_pages, [-1, -1]),
            np.append(sessions.session_index, leavers),
            np.append(before, states[lasts[leavers]]),
            np.append(states, np.full(len(leavers), size + 1)),
        )

    def __len__(self) -> int:
        return len(self.state_pages)

    @property
    def is_exit(self) -> Bools:
        is_exit: Bools = self.targets == len(self) - 1
        return is_exit

    def count(self, moves: Bools) -> Ints:
        """For each state, how many of these moves start there."""
        return np.bincount(self.sources[moves], minlength=len(self))

    def solve(self, moves: Bools, staying: Floats | None = None) -> Solution:
        """Each state goes on as these of its moves did, or as all did if none of them is its own.

        Args:
            moves: A mask of the rows.
            staying: For each state, the share of visits that make such a move. The rest leave.
        """
        has_own = self.count(moves) > 0
        moves = moves | ~has_own[self.sources]
        scales = np.where(has_own, 1.0 if staying is None else staying, 1.0)
        weights = scales / np.maximum(self.count(moves), 1)
        sources, targets, goal = self.sources[moves], self.targets[moves], len(self) - 2
        matrix = sparse.csr_array((weights[sources], (sources, targets)), (len(self), len(self)))
        matrix.eliminate_zeros()
        # Without the states that cannot reach the goal, no loop is left to circle in for ever.
        alive = np.sort(breadth_first_order(matrix.T, goal, return_predecessors=False))
        system = sparse.eye_array(len(alive), format="csr") - matrix[alive][:, alive]
        probabilities, visits = np.zeros((2, len(self)))
        probabilities[alive] = _solved(system, alive == goal)
        visits[alive] = _solved(system.T.tocsr(), alive == 0)
        means = probabilities / np.maximum(scales, 1e-12)
        pulls = (visits * weights)[sources] * (probabilities[targets] - means[sources])
        return Solution(
            probabilities, visits, total_by(self.owners[moves], pulls, len(self.sessions))
        )


def _solved(system: "sparse.csr_array[np.float64]", right: Bools) -> Floats:
    answer, unfinished = lgmres(system, right.astype(np.float64), rtol=1e-10, maxiter=300)
    if unfinished:
        raise InputError("This cannot be computed: sessions would circle for too long.")
    return np.asarray(answer).clip(0)
