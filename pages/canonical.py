import streamlit as st

from navcore.ui import binding, canonical_controls, coder_views, shell, show
from navcore.ui import canonical_views as parts

shell.begin_page("Canonical behaviors")
lead = st.container()
group = canonical_controls.controls()
titles = ["Behaviors", "Page graph", "Members", "Map", "How many?", "All groups", "Coders"]
view = binding.views("canonical view", titles)

if view == "All groups":
    parts.all_groups()
elif view == "Coders":
    coder_views.agreement()
else:
    found = parts.found_in(group)
    with lead:
        show.lead(found.group.sentence)
    if found.group.behaviors:
        {
            "Behaviors": parts.cards,
            "Page graph": parts.page_graph,
            "Members": parts.members,
            "Map": parts.session_map,
            "How many?": parts.how_many,
        }[view](found)
