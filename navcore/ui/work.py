"""Running analyses from a page: cached, with progress, and with a way to stop."""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.core.cache import Result
from navcore.core.errors import InputError
from navcore.core.progress import Progress
from navcore.core.sessions import Sessions
from navcore.ui import show, workspace

_PATIENCE_SECONDS, _UPDATE_SECONDS = 0.4, 0.1


def sessions() -> Sessions:
    """The sessions that every page works on."""
    return workspace.current().sessions


def remembered(key: Hashable, compute: Callable[[], Result]) -> Result:
    """A quick result on the present sessions."""
    return workspace.current().dataset.memo.get((sessions().digest, key), compute)


def computed(key: Hashable, compute: Callable[[Progress], Result]) -> Result:
    """A result that may take long. If it cannot be had, the page ends here with the reason."""
    own = workspace.current()
    if key in own.stopped:
        show.notice("Stopped. Change a setting, or start again.")
        st.button("Start again", on_click=own.stopped.discard, args=(key,))
        st.stop()
    try:
        with progress_bar(on_stop=lambda: own.stopped.add(key)) as progress:
            return remembered(key, lambda: compute(progress))
    except InputError as error:
        show.notice(str(error))
        st.stop()


@contextmanager
def progress_bar(on_stop: Callable[[], None] | None = None) -> Iterator[Progress]:
    """Appears only once the work has taken a moment. Any click ends the run at its next update."""
    slot = st.empty()
    due = time.monotonic() + _PATIENCE_SECONDS
    bars: list[DeltaGenerator] = []

    def report(share: float, activity: str) -> None:
        nonlocal due
        if time.monotonic() < due:
            return
        due = time.monotonic() + _UPDATE_SECONDS
        if not bars:
            row = slot.container(horizontal=True, vertical_alignment="bottom")
            bars.append(row.container().empty())
            if on_stop:
                row.button("Stop", on_click=on_stop, key=f"stop {due}")
        bars[0].progress(min(share, 1.0), show.literal(activity))

    try:
        yield report
    except InputError:
        slot.empty()
        raise
    slot.empty()
