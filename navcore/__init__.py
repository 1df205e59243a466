"""How people move through a site.

>>> import navcore
>>> sessions = navcore.Sessions.from_paths([["/", "/cart"], ["/", "/cart"], ["/", "/help"]])
>>> list(navcore.learn(sessions).next_pages(["/"]))[0]
'/cart'
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from navcore.automata.automaton import Automaton as Automaton
    from navcore.automata.learner import learn as learn
    from navcore.automata.storage import load_automaton as load_automaton
    from navcore.automata.storage import save_automaton as save_automaton
    from navcore.canonical.search import canonical_behaviors as canonical_behaviors
    from navcore.core.errors import InputError as InputError
    from navcore.core.sessions import Sessions as Sessions
    from navcore.core.settings import Settings as Settings
    from navcore.prediction.evaluation import evaluate as evaluate
    from navcore.prediction.sweep import sweep as sweep
    from navcore.report.document import make_report as make_report
    from navcore.sessionize.export import save_sessions as save_sessions
    from navcore.sessionize.load import load as load

# Imported on first use, so that no command pays for libraries that it does not need.
_MODULES = {
    "Automaton": "automata.automaton",
    "InputError": "core.errors",
    "Sessions": "core.sessions",
    "Settings": "core.settings",
    "canonical_behaviors": "canonical.search",
    "evaluate": "prediction.evaluation",
    "learn": "automata.learner",
    "load": "sessionize.load",
    "load_automaton": "automata.storage",
    "make_report": "report.document",
    "save_automaton": "automata.storage",
    "save_sessions": "sessionize.export",
    "sweep": "prediction.sweep",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'navcore' has no attribute '{name}'")
    return getattr(import_module(f"navcore.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
