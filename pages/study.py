import streamlit as st

from navcore.ui.shell import frame
from navcore.ui.study import controls, views
from navcore.ui.widgets import binding, show, work

frame.begin_page("Study")
lead = st.container()
parts = {
    "Tasks": views.tasks,
    "Wrong turns": views.wrong_turns,
    "Strategies": views.strategies,
    "Side by side": views.side_by_side,
}
row = st.container(horizontal=True, vertical_alignment="bottom")
if work.project().has_tasks:
    with row:
        view = binding.views("study view", list(parts))
    sentence = parts[view](row)
else:
    sentence = controls.NO_TASKS
with row:
    controls.study_options()
with lead:
    show.lead(sentence)
