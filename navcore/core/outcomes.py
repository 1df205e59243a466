"""Whether an attempt succeeded, from the names and words that researchers use for it."""

import re
from typing import Literal

from navcore.core.arrays import Ints
from navcore.core.stats import Share

SUCCESS, FAILURE, UNKNOWN = 1, 0, -1
Meaning = Literal["success", "failure", "unknown"]
CODES: dict[Meaning, int] = {"success": SUCCESS, "failure": FAILURE, "unknown": UNKNOWN}
MEANINGS = {code: meaning for meaning, code in CODES.items()}

_OF_A_TASK = "(task|trial|attempt|is|was|has)?"
_BAD = "failed|fail|failure|unsuccessful|incorrect|wrong|incomplete|abandon(ed)?|gaveup|giveup"
# Regular expressions for a whole name without its spaces, the most telling first. One who has
# completed a task may still have got it wrong.
OUTCOME_NAMES = tuple(
    _OF_A_TASK + f"({names})"
    for names in (
        "success(ful)?|succeeded",
        "correct",
        "outcome",
        "pass(ed)?|solved|passfail",
        "result",
        _BAD,
        "completed?|completion",
        "(completion)?status",
    )
)
_YES, _NO = r"1([.,]0+)?|true|t|yes|y|x", r"0([.,]0+)?|false|f|no|n"
# Tree tests say how directly, too.
_HOW = "((in)?direct|task)?"
_GOOD = "success(ful)?|succeeded|pass(ed)?|correct|completed?|solved|found|done"
_SUCCEEDED = f"{_HOW}({_GOOD})((in)?direct)?"
_FAILED = f"{_HOW}({_BAD}|(not|un)({_GOOD})|skip(ped)?|quit|timed?out)((in)?direct)?"


def outcome_rank(name: str) -> int | None:
    """The place of a column's name among `OUTCOME_NAMES`."""
    ranks = (r for r, names in enumerate(OUTCOME_NAMES) if re.fullmatch(names, _letters(name)))
    return next(ranks, None)


def meaning_of(value: str, column: str) -> Meaning:
    """A yes under `incomplete` is a failure. A blank, or a word such as "partial", is unknown.

    >>> [meaning_of(value, "gave up") for value in ("yes", "0", "Indirect Success", "partial")]
    ['failure', 'success', 'success', 'unknown']
    """
    answer, words = value.strip().casefold(), _letters(value)
    is_yes = bool(re.fullmatch(_YES, answer))
    if is_yes or re.fullmatch(_NO, answer):
        asks_for_failure = bool(re.fullmatch(_OF_A_TASK + _FAILED, _letters(column)))
        return "success" if is_yes != asks_for_failure else "failure"
    if re.fullmatch(_SUCCEEDED, words):
        return "success"
    return "failure" if re.fullmatch(_FAILED, words) else "unknown"


def success_of(outcomes: Ints) -> Share:
    """Among the attempts whose outcome is known."""
    return Share.of(outcomes[outcomes != UNKNOWN] == SUCCESS)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
