import streamlit as st

from navcore.ui import automaton_views as parts
from navcore.ui import binding, shell, workspace

shell.begin_page("Automaton")
lead = st.container()
is_anchored = workspace.current().settings.automaton.model == "anchored"
with st.container(horizontal=True, vertical_alignment="center"):
    third = "Where the way in matters" if is_anchored else "Clusters of pages"
    view = binding.views("automaton view", ["Graph", "Watch it merge", third, "Transitions"])
    st.space("stretch")
    parts.learner_controls()

learning = parts.learned()
with lead:
    parts.summary(learning)

match view:
    case "Graph":
        parts.graph(learning)
    case "Watch it merge":
        parts.merging(learning)
    case "Where the way in matters":
        parts.ways_in_that_matter()
    case "Clusters of pages":
        parts.clusters(learning)
    case "Transitions":
        parts.transitions(learning)
