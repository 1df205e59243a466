"""Choosing pages."""

from typing import Any

import streamlit as st

from navcore.ui import work
from navcore.ui.binding import choice


def pages_by_traffic() -> tuple[str, ...]:
    return work.sessions().pages_by_traffic


def page(label: str, name: str, default: str | None = None, **options: Any) -> str | None:
    """Without a default, the choice can be cleared."""
    pages = pages_by_traffic()
    picked: str | None = st.selectbox(
        label, pages, index=0 if default else None, **options, **choice(name, default, pages)
    )
    return picked
