"""A simulated usability study in the manner of the 2009 paper: everyone tries every task."""

import random
from datetime import datetime, timedelta

from navcore.samples import GENERATOR_LABELS

PARTICIPANTS = 24
# For each task: its strategies, the likeliest first, each as the pages between home and the answer.
_TASKS = {
    "Find a professor's phone number": (
        "/people/physics-chair",
        {
            "by department": "/academics /departments /physics /physics/faculty",
            "by directory": "/directory /directory/search /directory/results",
            "by research": "/research /research/centers /research/optics /research/optics/team",
        },
    ),
    "Find the library's Sunday hours": (
        "/library/hours",
        {
            "by campus life": "/campus /campus/places /library",
            "by index": "/index /index/l /index/l/libraries",
            "by study help": "/students /students/study /students/study/spaces /library/visit",
        },
    ),
    "Find the next home game": (
        "/athletics/soccer/schedule",
        {
            "by athletics": "/athletics /athletics/teams /athletics/soccer",
            "by calendar": "/events /events/calendar /events/sports /events/sports/home",
        },
    ),
    "Find the application fee": (
        "/admissions/fees",
        {
            "by admissions": "/admissions /admissions/first-year /admissions/apply",
            "by costs": "/students /finance /finance/tuition /finance/other-costs",
            "by help": "/help /help/faq /help/faq/applying",
        },
    ),
    "Find visitor parking": (
        "/transport/visitor-parking",
        {
            "by visiting": "/visit /visit/directions /visit/driving",
            "by services": "/about /about/offices /transport /transport/parking",
            "by map": "/campus /campus/map /campus/map/lots",
        },
    ),
    "Find when spring break starts": (
        "/registrar/calendar",
        {
            "by registrar": "/academics /academics/resources /registrar",
            "by calendar": "/events /events/calendar /events/academic /events/academic/spring",
        },
    ),
}
_DEAD_ENDS = ("/news", "/alumni", "/giving", "/contact", "/jobs", "/about/history")


def study_table(seed: int = 1) -> str:
    """CSV with one row for each page view."""
    rng = random.Random(seed)
    rows = [f"participant,task,time,page,success,{GENERATOR_LABELS}"]
    for participant in range(PARTICIPANTS):
        time = datetime(2025, 5, 5, 9) + timedelta(days=participant // 4, hours=participant % 4 * 2)
        for task in rng.sample(list(_TASKS), len(_TASKS)):
            answer, strategies = _TASKS[task]
            strategy = rng.choices(list(strategies), (5, 4, 3)[: len(strategies)])[0]
            path = _with_slips(rng, ["/", *strategies[strategy].split(), answer])
            succeeds = rng.random() > 0.04 + 0.05 * list(strategies).index(strategy)
            success = "yes" if succeeds else "no"
            if not succeeds:
                path[-1] = rng.choice(_DEAD_ENDS)
            for page in path:
                time += timedelta(seconds=3 + int(rng.lognormvariate(2, 0.6)))
                rows.append(f"P{participant + 1:02},{task},{time},{page},{success},{strategy}")
            time += timedelta(seconds=60)
    return "\n".join(rows) + "\n"


def _with_slips(rng: random.Random, path: list[str]) -> list[str]:
    """Some take a shortcut, and some try a dead end and come back."""
    if rng.random() < 0.2:
        del path[rng.randrange(2, len(path) - 1)]
    if rng.random() < 0.3:
        step = rng.randrange(len(path) - 1)
        path[step + 1 : step + 1] = [rng.choice(_DEAD_ENDS), path[step]]
    return path
