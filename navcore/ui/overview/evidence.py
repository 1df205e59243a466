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
    own = finding.evidence(has_trend=work.project().has_trend)
    value = "".join(own.values)
    if own.view == "broken":
        return "overview", {"overview view": "What is broken"}
    if own.view == "study":
        view = "Strategies" if finding.kind == "strategy" else "Wrong turns"
        return "study", {"study view": view, "study task": value}
    if own.view == "flows":
        return "journeys", {"journeys view": "Around a page", "journey page": own.page}
    if own.view == "compare":
        sides = {"compare by": own.by, "this group": value, "against": None}
        return "journeys", {"journeys view": "Compare"} | sides
    return "goal", {
        "goal view": "Over time",
        "trend step": own.page,
        "trend segment": (own.by, value),
    }
