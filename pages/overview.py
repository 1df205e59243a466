import streamlit as st

from navcore.ui.data import reading
from navcore.ui.overview import views
from navcore.ui.shell import frame
from navcore.ui.widgets import binding, pickers

frame.begin_page("Overview")

summary, upload = st.columns([3, 2], gap="large")
with upload:
    reading.uploader()
parts = {"Findings": views.findings, "What is broken": views.broken}
with st.container(horizontal=True, vertical_alignment="bottom"):
    view = binding.views("overview view", list(parts))
    st.space("stretch")
    pickers.goal()
with summary:
    views.summary()
parts[view]()
