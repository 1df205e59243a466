import streamlit as st

from navcore.core.settings.report import View
from navcore.ui.canonical import coders, controls, views
from navcore.ui.shell import frame
from navcore.ui.widgets import binding, show, work
from navcore.ui.widgets.pinning import pin_button

frame.begin_page("Canonical behaviors")
lead = st.container()
of_a_group = {
    "Behaviors": views.cards,
    "Graph and map": views.pictures,
    "How many?": views.how_many,
}
view = binding.views("canonical view", [*of_a_group, "Coders"])

if view == "Coders":
    controls.for_coders()
    coders.agreement(lead)
else:
    place = controls.controls()
    group = work.project().behaviors(place)
    with lead:
        show.lead(group.sentence)
    if group.behaviors:
        of_a_group[view](group, place)
    if view == "Behaviors":
        pin_button(View(view="behaviors", group=place))
