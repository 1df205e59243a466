"""What every section of the settings has in common."""

from typing import Any, Self

import msgspec

from navcore.core.errors import InputError
from navcore.core.settings.models import AUTOMATON_NAMES, MODEL_NAMES


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    def changed(self, **changes: Any) -> Self:
        """A checked copy. A change whose value is None is no change."""
        given = {name: value for name, value in changes.items() if value is not None}
        plain = msgspec.to_builtins(msgspec.structs.replace(self, **given), enc_hook=_plain_number)
        try:
            return msgspec.convert(plain, type(self))
        except msgspec.ValidationError as error:
            raise InputError(f"A setting is not valid: {explained(error)}.") from error


def _plain_number(value: Any) -> object:
    return value.item()


def explained(error: Exception) -> str:
    text = str(error).replace("`$.", "`").replace("enum value", "choice")
    if "model" in text and "choice" in text:
        names = MODEL_NAMES if "models" in text else AUTOMATON_NAMES
        return f"{text}. Choose from {', '.join(names)}"
    return text
