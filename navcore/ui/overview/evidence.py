"""From a finding to the view that shows it. The project's own segment stays as it is."""

from typing import TYPE_CHECKING, Any

import streamlit as st

from navcore.ui.shell import frame
from navcore.ui.widgets import work
from navcore.ui.widgets.binding import choose

if TYPE_CHECKING:
    from navcore.findings.model import Finding


def open_evidence(finding: "Finding") -> None:
    page, choices = _view_of(finding)
    for name, value in choices.items():
        choose(name, value)
    st.switch_page(frame.file_of(page))


def _view_of(finding: "Finding") -> tuple[str, dict[str, Any]]:
    attribute, value = segment = next(iter((finding.segment or {}).items()), ("", ""))
    if finding.kind == "broken":
        return "overview", {"overview view": "What is broken"}
    if finding.kind in ("task", "wrong-turn", "strategy"):
        view = "Strategies" if finding.kind == "strategy" else "Wrong turns"
        return "study", {"study view": view, "study task": value}
    if finding.kind == "arrival":
        return "journeys", {"journeys view": "Around a page", "journey page": finding.page}
    if finding.kind == "segment" and not work.project().has_trend:
        sides = {"compare by": attribute, "this group": value, "against": None}
        return "journeys", {"journeys view": "Compare"} | sides
    return "goal", {
        "goal view": "Over time",
        "trend step": "" if finding.kind == "traffic" else finding.page,
        "trend segment": segment,
    }
