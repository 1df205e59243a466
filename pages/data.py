import streamlit as st

from navcore.ui import binding, shell, uploading
from navcore.ui import data_views as parts

shell.begin_page("Data")

summary, upload = st.columns([3, 2], gap="large")
with summary:
    parts.summary()
with upload:
    uploading.uploader()

views = {
    "Overview": parts.overview,
    "Rules": parts.rules,
    "Timeout": parts.timeout,
    "Pages": parts.pages,
    "Sessions": parts.sessions_list,
    "Reading": uploading.reading,
}
with st.container(horizontal=True, vertical_alignment="bottom"):
    view = binding.views("data view", list(views))
    st.space("stretch")
    parts.timeout_control()
views[view]()
