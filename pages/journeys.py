import streamlit as st

from navcore.ui.journeys import comparison, flows, pages
from navcore.ui.shell import frame
from navcore.ui.widgets import binding, show, work

frame.begin_page("Journeys")
if not work.project().sessions.in_click_order:
    show.notice(
        "These sessions list their pages sorted, not in click order. Before and after mean only "
        "that order here."
    )
lead = st.container()
parts = {
    "Map": pages.map_of_the_site,
    "Around a page": flows.around_a_page,
    "Pages and areas": pages.table,
    "Compare": comparison.comparison,
}
parts[binding.views("journeys view", list(parts))](lead)
