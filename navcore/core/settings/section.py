"""What every section of the settings has in common."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any, Self

import msgspec

from navcore.core.errors import InputError
from navcore.core.settings.models import AUTOMATON_NAMES, MODEL_NAMES


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    def changed(self, **changes: Any) -> Self:
        """A checked copy. A change whose value is None is no change."""
        given = {name: value for name, value in changes.items() if value is not None}
        if unknown := given.keys() - self.__struct_fields__:
            raise InputError(f"There is no setting {min(unknown)}.")
        keys = dict(zip(self.__struct_fields__, self.__struct_encode_fields__, strict=True))
        given = {keys[name]: _as_declared(own, getattr(self, name)) for name, own in given.items()}
        plain = msgspec.to_builtins(self) | msgspec.to_builtins(given, enc_hook=_plain)
        try:
            return msgspec.convert(plain, type(self))
        except msgspec.ValidationError as error:
            raise InputError(f"A setting is not valid: {explained(error)}.") from error

    def differences(self, other: Self) -> list[str]:
        """The keys whose values differ."""
        return [key for key in self.__struct_fields__ if getattr(self, key) != getattr(other, key)]


def _as_declared(value: Any, present: Any) -> Any:
    """A dictionary may stand for a section or for pairs, and a moment for its day."""
    if isinstance(value, Mapping) and isinstance(present, Section):
        return present.changed(**value)
    if isinstance(value, Mapping) and isinstance(present, tuple):
        return list(value.items())
    return value.date() if isinstance(value, datetime) and isinstance(present, date) else value


def _plain(value: Any) -> object:
    """numpy's and pandas' numbers and arrays."""
    if not hasattr(value, "tolist"):
        raise InputError(f"A setting cannot be a {type(value).__name__}.")
    return value.tolist()


def explained(error: Exception) -> str:
    text = str(error).replace("`$.", "`").replace("enum value", "choice").removesuffix(".")
    if "model" in text and "choice" in text:
        names = MODEL_NAMES if "models" in text else AUTOMATON_NAMES
        return f"{text}. Choose from {', '.join(names)}"
    return text
