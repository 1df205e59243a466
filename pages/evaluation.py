import streamlit as st

from navcore.ui.evaluation import views
from navcore.ui.shell import frame
from navcore.ui.widgets import binding, show, work

frame.begin_page("Evaluation")
lead = st.container()
scored = {"Comparison": views.comparison, "Breakdowns": views.breakdowns}
others = {
    "Alpha sweep": views.alpha_sweep,
    "Playground": views.playground,
    "Suggested links": views.links,
}
with st.container(horizontal=True, vertical_alignment="center"):
    view = binding.views("evaluation view", [*scored, *others])
    st.space("stretch")
    views.controls()

if view in scored:
    evaluation = work.project().evaluate()
    with lead:
        show.lead(evaluation.verdict)
    scored[view](evaluation)
else:
    others[view]()
