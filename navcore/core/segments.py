"""The sessions that have a segment's days, attributes, page and action."""

from datetime import date

import numpy as np

from navcore.core.arrays import Bools, Ints
from navcore.core.errors import InputError
from navcore.core.sessions import Sessions
from navcore.core.settings.segments import SegmentSettings

_DAY = 86_400_000_000
_EPOCH = date(1970, 1, 1).toordinal()


def start_days(sessions: Sessions) -> Ints | None:
    """The day (UTC) on which each session starts, as a `date` ordinal."""
    starts = sessions.starts
    return None if starts is None else starts // _DAY + _EPOCH


def in_segment(sessions: Sessions, segment: SegmentSettings) -> Bools:
    chosen = (
        sessions.containing(segment.visits_page)
        if segment.visits_page
        else np.ones(len(sessions), np.bool_)
    )
    if segment.has_action:
        chosen &= sessions.with_action(segment.has_action)
    if (segment.first_day, segment.last_day) != (date.min, date.max):
        days = start_days(sessions)
        if days is None:
            raise InputError("The segment names dates, but these sessions have no times.")
        chosen &= (days >= segment.first_day.toordinal()) & (days <= segment.last_day.toordinal())
    for name, values in segment.attributes:
        if name not in sessions.attributes:
            raise InputError(f"The segment names {name}, which these sessions do not have.")
        attribute = sessions.attributes[name]
        chosen &= np.isin(attribute.values, values)[attribute.codes]
    return chosen
