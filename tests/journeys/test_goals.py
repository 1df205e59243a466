import pytest
from helpers import load_texts

import navcore
from navcore import InputError, Project, Sessions


@pytest.mark.parametrize(
    ("page", "is_goal"),
    [
        *((page, True) for page in ("/checkout/thank-you", "/Thanks.html", "/order-received")),
        *((page, True) for page in ("purchase", "OrderComplete", "sign_up_completed")),
        *((page, True) for page in ("/order/confirmation/:id", "/index.php?page=success")),
        *((page, False) for page in ("/2014/autocompletes", "/autocomplete", "/a-complete-guide")),
        *((page, False) for page in ("/thanksgiving", "/success-stories", "/logged-out")),
    ],
)
def test_only_a_page_that_ends_a_task_is_taken_for_the_goal(page, is_goal):
    project = Project(Sessions.from_paths([["/", page, "/last"]] * 10))
    assert project.goal == (page if is_goal else "")
    assert ("by its name" in project.findings().method) == is_goal
    assert project.suggested_goals[-1] == "/last"
    assert project.changed(goal="(none)").goal == ""


def test_a_sale_comes_first_and_a_landing_page_is_no_goal():
    paths = [["/", "/newsletter/thanks"]] * 30 + [["/", "/order-complete"]] * 10
    assert Project(Sessions.from_paths(paths)).goal == "/order-complete"
    assert Project(Sessions.from_paths([["/success", "/a"]] * 30)).goal == ""


def test_the_home_page_is_not_suggested():
    assert Project(Sessions.from_paths([["/", "/a", "/"]] * 5 + [["/", "/b"]])).suggested_goals == [
        "/b"
    ]


def test_an_action_is_a_goal_and_a_step_as_a_page_is(shop):
    added = shop.changed(goal="POST /cart/add")
    expected = (shop.sessions.with_action("POST /cart/add") & shop.sessions.finished).sum()
    assert (
        added.goal_rate.hits
        == len(added.funnel().passed[-1]) + added.funnel().by_other_ways
        == expected
    )
    assert (
        added.trend().series[0].rate.hits == added.what_if("/search", exit_rate=0.1).now == expected
    )
    assert (
        len(shop.funnel(["POST /cart/add", "POST /checkout/pay"]).passed[1]) == shop.goal_rate.hits
    )
    with pytest.raises(InputError, match="No session views"):
        shop.funnel(["POST /nothing"])


def test_a_goals_value_is_the_mean_in_the_data_unless_one_is_typed():
    rows = "".join(f"{n},cart,\n{n},purchase,{10 * n}\n" for n in range(1, 12))
    project = Project(load_texts(f"session,event,revenue\n{rows}99,cart,\n"))
    assert (project.goal, project.goal_value) == ("purchase", 60)
    assert project.changed(goal_value=7).goal_value == 7
    assert "worth about 5" in project.what_if("cart", exit_rate=0.01).sentence
    assert navcore.load(project.sessions).changed(goal="(none)").goal_value == 0
