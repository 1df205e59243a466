import streamlit as st

from navcore.ui.automaton import views
from navcore.ui.shell import frame
from navcore.ui.widgets import binding, show, work

frame.begin_page("Automaton")
lead = st.container()
parts = {
    "Graph": views.graph,
    "Watch it merge": views.merging,
    **(
        {"Where the way in matters": views.ways_in_that_matter}
        if work.project().settings.automaton.learner.is_anchored
        else {"Clusters of pages": views.clusters}
    ),
    "Transitions": views.transitions,
}
with st.container(horizontal=True, vertical_alignment="center"):
    view = binding.views("automaton view", list(parts))
    st.space("stretch")
    views.learner_controls()

with lead:
    show.lead(work.project().describe_automaton())
parts[view]()
