"""Pinning the present view to the report."""

import streamlit as st

from navcore.core.settings.report import View
from navcore.ui.shell import tab
from navcore.ui.widgets.binding import choice, choose


def pin_button(view: View) -> None:
    note = choice("pin note", "")
    settings = tab.current().project.settings
    keys = view.__struct_fields__
    is_pinned = any(
        pin.segment == settings.segment
        and all(getattr(pin, key) == getattr(view, key) for key in keys)
        for pin in settings.report.pins
    )
    with st.popover(
        "Pinned to the report" if is_pinned else "Pin to the report",
        icon=":material/push_pin:",
        type="tertiary",
    ):
        st.text_input("A note for the reader", width=420, **note.as_value)
        if st.button("Pin", type="primary"):
            own = tab.current()
            own.update(lambda project: project.pin(view, note.value))
            choose("pin note", "")
            st.rerun()
