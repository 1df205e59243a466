import streamlit as st

from navcore.ui import binding, shell, show
from navcore.ui import evaluation_views as parts

shell.begin_page("Evaluation")
lead = st.container()
with st.container(horizontal=True, vertical_alignment="center"):
    titles = ["Comparison", "Breakdowns", "The paper's experiment", "Playground", "Suggested links"]
    view = binding.views("evaluation view", titles)
    st.space("stretch")
    parts.controls()

if view in ("Comparison", "Breakdowns"):
    evaluation = parts.evaluated()
    with lead:
        show.lead(evaluation.verdict)

match view:
    case "Comparison":
        parts.comparison(evaluation)
    case "Breakdowns":
        parts.breakdowns(evaluation)
    case "The paper's experiment":
        parts.paper_experiment()
    case "Playground":
        parts.playground()
    case "Suggested links":
        parts.links()
