"""The button that makes the sessions behind something clicked the project's segment."""

import streamlit as st

from navcore.core.settings.segments import PathRule
from navcore.ui.shell import tab


def as_segment_button(rule: PathRule, key: str, label: str = "Use as the segment") -> None:
    st.button(
        label,
        key=f"segment from {key}",
        icon=":material/filter_alt:",
        help="Every page then shows only these sessions, until you clear that in the sidebar.",
        on_click=lambda: tab.current().update(lambda project: project.where(rule)),
    )
