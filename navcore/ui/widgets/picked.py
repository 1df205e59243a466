"""The panel about something that was clicked in a diagram."""

from collections.abc import Hashable
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.core.arrays import Ints
from navcore.core.settings.segments import PathRule
from navcore.core.wording import counted
from navcore.ui.widgets import components, show
from navcore.ui.widgets.as_segment import as_segment_button
from navcore.ui.widgets.binding import choice, choose, chosen
from navcore.ui.widgets.session_table import session_table


class Pick(NamedTuple):
    """A key means something only in the diagram that it was picked in, which `shape` stands for."""

    name: str
    shape: Hashable

    @property
    def key(self) -> int | None:
        shape, key = chosen(self.name, (None, None))
        return key if shape == self.shape else None

    def set(self, key: int | None) -> None:
        choose(self.name, (self.shape, key))

    def panel(
        self, title: str, rule: PathRule | None = None
    ) -> tuple[DeltaGenerator, DeltaGenerator]:
        """A box that scrolls into view, and the row of its title, which takes further buttons."""
        box = components.panel(self.name, str(hash((self.shape, self.key))))
        row = box.container(horizontal=True, vertical_alignment="center")
        with row:
            show.heading(title)
            if rule:
                as_segment_button(rule, self.name)
        return box, row


def sessions_on_request(numbers: Ints, name: str) -> None:
    if st.toggle(
        f"List the {counted(len(numbers), 'session')}", **choice(f"{name} listed", False).as_value
    ):
        session_table(numbers, name)
