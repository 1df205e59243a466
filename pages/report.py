import streamlit as st

from navcore.ui.report import views
from navcore.ui.shell import frame
from navcore.ui.widgets import work

frame.begin_page("Report")
lead = st.container()
row = st.container(horizontal=True, vertical_alignment="bottom")
with row:
    views.controls()

html = work.project().report().html
with lead:
    views.summary()
row.download_button(
    "Download",
    html,
    "report.html",
    "text/html",
    key="get-report",
    type="primary",
    icon=":material/download:",
    on_click="ignore",
)
st.iframe(html, height=900, alt="The report")
