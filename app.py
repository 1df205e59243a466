"""The Navcore dashboard. Start it with `streamlit run app.py`, or `navcore`."""

import streamlit as st

from navcore.ui import shell, warmup

st.set_page_config(
    page_title="Navcore", page_icon=shell.ICON, layout="wide", initial_sidebar_state=250
)
st.logo(shell.LOGO, size="large")
page = shell.navigation()
shell.sidebar()
page.run()
warmup.start()
