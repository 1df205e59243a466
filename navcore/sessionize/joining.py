"""Adding sessions to others whose raw records are gone."""

from dataclasses import replace

import numpy as np
import polars as pl

from navcore.core.arrays import Bools
from navcore.core.errors import InputError
from navcore.core.ledger import Ledger
from navcore.core.sessions import Attribute, Sessions
from navcore.core.texts import coded
from navcore.sessionize.attributes import STAFF
from navcore.sessionize.dataset import Dataset, PageNames
from navcore.sessionize.page_names import fit_page_names

# Two servers of one site share a few views by coincidence. Two copies of one log share nearly all.
_SAME_TRAFFIC = 0.8


def joined(earlier: Dataset, later: Dataset) -> Dataset:
    """Both as one, with page names fitted on the whole. Views that both hold count once."""
    if (earlier.kind == "events") != (later.kind == "events"):
        raise InputError(
            "These files cannot be added to the project: either all of its data is ready-made "
            "sessions, or none is."
        )
    sessions = Sessions.stacked([earlier.sessions, later.sessions])
    is_repeat = _repeated_views(sessions, earlier.sessions.page_views)
    repeats = int(is_repeat.sum())
    # In an export, an inserted view is a record like any other.
    inserted = min(int((is_repeat & ~sessions.requested).sum()), later.ledger.inserted)
    duplicates = repeats - inserted
    if repeats == later.sessions.page_views or later.sessions == earlier.sessions:
        return earlier
    sessions = sessions.keep_views(~is_repeat) if repeats else sessions
    page_names = PageNames()
    if earlier.kind == "events":
        if sessions.starts is not None:
            sessions = sessions.select(np.argsort(sessions.starts, kind="stable"))
        sessions = _with_staff_known(sessions)
        ignores_case = bool(earlier.page_names.spellings and later.page_names.spellings)
        page_names = fit_page_names(sessions, ignores_case=ignores_case)
    return replace(
        earlier,
        sessions=sessions,
        ledger=earlier.ledger
        + later.ledger
        + Ledger(0, -duplicates, {"duplicate": duplicates}, 0, inserted=-inserted),
        plans=earlier.plans + later.plans,
        page_names=page_names,
        routes=tuple(sorted({*earlier.routes, *later.routes})),
        notes=tuple(dict.fromkeys(earlier.notes + later.notes)),
        gaps=np.concatenate([earlier.gaps, later.gaps]),
    )


def _with_staff_known(sessions: Sessions) -> Sessions:
    """A log without staff lacks the attribute, which in the whole means no."""
    staff = sessions.attributes.get(STAFF)
    if staff is None or staff.values[0] != "" or not {*staff.values} <= {"", "no", "yes"}:
        return sessions
    codes, values = coded([value or "no" for value in staff.values])
    known = Attribute(codes[staff.codes], values)
    return replace(sessions, attributes={**sessions.attributes, STAFF: known})


def _repeated_views(sessions: Sessions, first_later: int) -> Bools:
    """The views from `first_later` on that repeat an earlier one, where both are the same log."""
    is_repeat, times = np.zeros(sessions.page_views, np.bool_), sessions.times
    if times is None:
        return is_repeat
    views = pl.DataFrame({"time": times, "page": sessions.page_ids}).with_row_index("view")
    sides = views[:first_later], views[first_later:]
    # Only the hours that both sides cover tell whether they are the same log.
    hour = pl.col("time") // 3_600_000_000
    hours = [side.select(hour.unique()).to_series().implode() for side in sides]
    start, end = (
        max(times[:first_later].min(), times[first_later:].min()),
        min(times[:first_later].max(), times[first_later:].max()),
    )
    old, new = (
        side.filter(pl.col("time").is_between(start, end), *map(hour.is_in, hours)).with_columns(
            nth=pl.int_range(pl.len()).over("time", "page")
        )
        for side in sides
    )
    shared = new.join(old, on=["time", "page", "nth"], how="semi")["view"]
    is_repeat[shared.to_numpy()] = len(shared) >= _SAME_TRAFFIC * min(len(old), len(new))
    return is_repeat
