"""How people move through a site.

>>> import navcore
>>> sessions = navcore.Sessions.from_paths([["/", "/cart"], ["/", "/cart"], ["/", "/help"]])
>>> list(navcore.learn(sessions).next_pages(["/"]))[0]
'/cart'
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from navcore.api import canonical_behaviors as canonical_behaviors
    from navcore.api import concat as concat
    from navcore.api import evaluate as evaluate
    from navcore.api import learn as learn
    from navcore.api import load as load
    from navcore.api import make_report as make_report
    from navcore.api import save_sessions as save_sessions
    from navcore.api import sweep as sweep
    from navcore.automata.automaton import Automaton as Automaton
    from navcore.automata.storage import load_automaton as load_automaton
    from navcore.automata.storage import save_automaton as save_automaton
    from navcore.charts.pictures import plot as plot
    from navcore.charts.pictures import to_html as to_html
    from navcore.core.errors import InputError as InputError
    from navcore.core.sessions import Sessions as Sessions
    from navcore.core.settings import Settings as Settings
    from navcore.prediction.recommender import Recommender as Recommender
    from navcore.prediction.storage import load_model as load_model
    from navcore.prediction.storage import save_model as save_model
    from navcore.project.project import Project as Project

# Imported on first use, so that no command pays for libraries that it does not need.
_MODULES = {
    "Automaton": "automata.automaton",
    "InputError": "core.errors",
    "Project": "project.project",
    "Recommender": "prediction.recommender",
    "Sessions": "core.sessions",
    "Settings": "core.settings",
    "canonical_behaviors": "api",
    "concat": "api",
    "evaluate": "api",
    "learn": "api",
    "load": "api",
    "load_automaton": "automata.storage",
    "load_model": "prediction.storage",
    "make_report": "api",
    "plot": "charts.pictures",
    "save_automaton": "automata.storage",
    "save_model": "prediction.storage",
    "save_sessions": "api",
    "sweep": "api",
    "to_html": "charts.pictures",
}
__all__ = list(_MODULES)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'navcore' has no attribute '{name}'")
        return getattr(import_module(f"navcore.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
