import streamlit as st

from navcore.ui.journeys import comparison, flows
from navcore.ui.shell import frame
from navcore.ui.widgets import binding, show, work

frame.begin_page("Journeys")
if not work.project().sessions.in_click_order:
    show.notice(
        "These sessions list their pages sorted, not in click order. Before and after mean only "
        "that order here."
    )
lead = st.container()
of_a_page = {"Around a page": flows.flows, "Sub-paths and time": flows.patterns}
row = st.container(horizontal=True, vertical_alignment="bottom")
with row:
    view = binding.views("journeys view", [*of_a_page, "Compare"])
    st.space("stretch")

if view in of_a_page:
    with row:
        page = flows.page_picker()
    of_a_page[view](page, lead)
else:
    comparison.comparison(lead)
