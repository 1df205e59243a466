"""The time spent on pages."""

import numpy as np

from navcore.core.arrays import Floats, Ints
from navcore.core.sessions import Sessions


def timed_views(sessions: Sessions) -> tuple[Ints, Floats]:
    """The views whose time on page is known, and its seconds: those until the next view.

    Nobody knows when an inserted view began, so neither it nor the view before it has one.
    """
    if sessions.times is None:
        return np.empty(0, np.int64), np.empty(0)
    goes_on = np.diff(sessions.session_index) == 0
    views = np.flatnonzero(goes_on & sessions.requested[:-1] & sessions.requested[1:])
    return views, (sessions.times[views + 1] - sessions.times[views]) / 1e6
