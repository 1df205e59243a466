import streamlit as st

from navcore.ui.goal import choosing, funnel, over_time, what_if
from navcore.ui.shell import frame
from navcore.ui.widgets import binding, pickers, show, work

frame.begin_page("Goal")
lead = st.container()
parts = {"Funnel": funnel.funnel, "Over time": over_time.over_time, "What if": what_if.what_if}
with st.container(horizontal=True, vertical_alignment="bottom"):
    view = binding.views("goal view", list(parts))
    st.space("stretch")
    pickers.goal()
    pickers.goal_value()

needs_no_goal = view == "Over time" or (view == "Funnel" and work.project().saved_funnels)
if work.project().goal or needs_no_goal:
    parts[view](lead)
    show.aside(work.project().goal_note)
else:
    with lead:
        show.lead(
            "The project has no goal yet. Choose the page or action that visitors should reach."
        )
    choosing.suggestions()
