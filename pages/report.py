import streamlit as st

from navcore.ui.report import views
from navcore.ui.shell import frame

frame.begin_page("Report")
lead = st.container(horizontal=True, vertical_alignment="center")
with st.container(horizontal=True, vertical_alignment="bottom"):
    views.controls()
with lead:
    views.summary()

html = views.preview()
lead.download_button(
    "Download",
    html,
    "report.html",
    "text/html",
    key="get-report",
    type="primary",
    icon=":material/download:",
    on_click="ignore",
)
