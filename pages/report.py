import streamlit as st

from navcore.ui import report_views as parts
from navcore.ui import shell

shell.begin_page("Report")
lead = st.container()
row = st.container(horizontal=True, vertical_alignment="bottom")
with row:
    parts.controls()

analysis = parts.analysed()
html = parts.document(analysis)
with lead:
    parts.summary(analysis)
row.download_button(
    "Download",
    html,
    "report.html",
    "text/html",
    type="primary",
    icon=":material/download:",
    on_click="ignore",
)
st.iframe(html, height=900, alt="The report")
