"""What a page's or an action's name says about whether it is a goal."""

import re

import numpy as np

from navcore.core.arrays import largest_first
from navcore.core.sessions import Sessions

_DONE = (
    r"thank(s|[-_ ]?you)|confirm(ed|ation)?|success(ful)?|(?<!auto)(?<!in)completed?|purchased?|"
    r"receipt|order[-_ ]?(received|placed)"
)


def _ending_in(words: str) -> re.Pattern[str]:
    """The word must end a short name, as in /order-complete. /a-complete-guide is an article."""
    start, end = r"(^|[/=])([^\W_]+[-_ ]){0,2}[^\W_]*", r"([-_ ]?page)?($|[/.?&])"
    return re.compile(f"{start}({words}){end}", re.IGNORECASE)


_GOAL = _ending_in(_DONE)
# Pages where leaving is no loss.
NATURAL_END = _ending_in(_DONE + r"|(log|sign)(g?ed)?[-_ ]?out")
_SALE = re.compile(r"purchase|order|checkout|receipt|payment|booking", re.IGNORECASE)
_FEWEST_SESSIONS, _MOST_CANDIDATES, _MOST_SUGGESTED = 10, 1000, 4


def evident_goal(sessions: Sessions) -> str:
    """A page or action that is named like a goal and that people click their way to, or "".

    A sale comes before any other. In a study, each task has its own goal.
    """
    if "task" in sessions.attributes or not sessions.in_click_order:
        return ""
    entries = np.bincount(sessions.entries, minlength=len(sessions.pages))
    clicks = {
        page: int(sessions.views_per_page[place] - 2 * entries[place])
        for page in filter(_GOAL.search, sessions.pages_by_traffic[:_MOST_CANDIDATES])
        for place in [sessions.id_of(page)]
    } | {name: count for name, count in _busiest_actions(sessions).items() if _GOAL.search(name)}
    named = [name for name in clicks if clicks[name] >= _FEWEST_SESSIONS]
    return max(named, key=lambda name: (bool(_SALE.search(name)), clicks[name]), default="")


def suggested_goals(sessions: Sessions) -> list[str]:
    """The evident one, the busiest actions, and the page where most longer sessions end."""
    weights = (sessions.lengths > 1) * (sessions.finished + 0.001)
    endings = np.bincount(sessions.exits, weights, len(sessions.pages))
    endings[np.bincount(sessions.entries).argmax()] = -1
    actions = list(_busiest_actions(sessions))[: _MOST_SUGGESTED - 2]
    names = (evident_goal(sessions), *actions, sessions.pages[int(endings.argmax())])
    return list(dict.fromkeys(filter(None, names)))


def _busiest_actions(sessions: Sessions) -> dict[str, int]:
    """By their sessions, so that one editor's many uploads are no goal."""
    actions = sessions.actions
    pairs = (
        actions.name_ids.astype(np.int64) * len(sessions) + sessions.session_index[actions.views]
    )
    counts = np.bincount(np.unique(pairs) // len(sessions))
    busiest = largest_first(counts)[:_MOST_CANDIDATES]
    return {actions.names[n]: int(counts[n]) for n in busiest if counts[n] >= _FEWEST_SESSIONS}
