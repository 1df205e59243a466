"""The Navcore dashboard. Start it with `streamlit run app.py`, or `navcore`."""

import streamlit as st

from navcore.ui.shell import frame, warmup

st.set_page_config(
    page_title="Navcore", page_icon=frame.ICON, layout="wide", initial_sidebar_state=250
)
st.logo(frame.LOGO, size="large")
frame.run(frame.navigation())
warmup.start()
