import streamlit as st

from navcore.core.settings.report import View
from navcore.ui.evaluation import views
from navcore.ui.shell import frame
from navcore.ui.widgets import binding
from navcore.ui.widgets.pinning import pin_button

frame.begin_page("Evaluation")
lead = st.container().empty()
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
    scored[view](views.evaluated(lead))
else:
    others[view]()
if view in ("Comparison", "Suggested links"):
    pin_button(View(view="evaluate" if view in scored else "suggested_links"))
