import streamlit as st

from navcore.ui import binding, comparison_views, goal_views, journey_views, shell, show, work

shell.begin_page("Journeys")
if not work.sessions().in_click_order:
    show.notice(
        "These sessions list their pages sorted, not in click order. Before and after mean only "
        "that order here."
    )
lead = st.container()
row = st.container(horizontal=True, vertical_alignment="center")
with row:
    titles = ["Around a page", "Sub-paths and time", "To a goal", "Chances of the goal", "Compare"]
    view = binding.views("journeys view", titles)
    st.space("stretch")

if view == "Compare":
    comparison_views.comparison(lead)
elif view in titles[:2]:
    with row:
        page = journey_views.page_picker()
    (journey_views.flows if view == titles[0] else journey_views.habits)(page, lead)
else:
    with row:
        goal = goal_views.goal_picker()
    if view == "To a goal":
        goal_views.counted_from_sessions(goal, lead)
    else:
        goal_views.from_the_automaton(goal, lead)
