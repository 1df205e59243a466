import streamlit as st

from navcore.ui.canonical import coders, controls, views
from navcore.ui.shell import frame
from navcore.ui.widgets import binding, show, work

frame.begin_page("Canonical behaviors")
lead = st.container()
place = controls.controls()
of_a_group = {
    "Behaviors": views.cards,
    "Page graph": views.page_graph,
    "Members": views.members,
    "Map": views.session_map,
}
of_all = {"All groups": views.all_groups, "Coders": coders.agreement}
view = binding.views("canonical view", [*of_a_group, "How many?", *of_all])

if view in of_all:
    of_all[view]()
else:
    group = work.project().behaviors(place)
    with lead:
        show.lead(group.sentence)
    if group.behaviors and view in of_a_group:
        of_a_group[view](group)
    elif group.behaviors:
        views.how_many(place)
