import streamlit as st

from navcore.ui.data import exclusions, page_names, reading, rules, views
from navcore.ui.shell import frame
from navcore.ui.widgets import binding

frame.begin_page("Data")

summary, upload = st.columns([3, 2], gap="large")
with summary:
    views.summary()
with upload:
    reading.uploader()

parts = {
    "Summary": views.overview,
    "Rules": rules.rules,
    "Exclusions": exclusions.exclusions,
    "Timeout": rules.timeout,
    "Pages": page_names.pages,
    "Sessions": views.sessions_list,
    "Reading": reading.reading,
}
with st.container(horizontal=True, vertical_alignment="bottom"):
    view = binding.views("data view", list(parts))
    st.space("stretch")
    rules.timeout_control()
parts[view]()
