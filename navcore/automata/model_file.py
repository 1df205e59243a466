"""A saved model: JSON that names its format and its version."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec

from navcore.core.errors import InputError


class Envelope(msgspec.Struct):
    format: Literal["navcore-automaton", "navcore-recommender"]
    version: Annotated[int, msgspec.Meta(ge=1)]


Saved = TypeVar("Saved", bound=Envelope)


@dataclass(frozen=True)
class ModelFile:
    path: str | Path
    content: str
    envelope: Envelope

    @classmethod
    def read(cls, path: str | Path) -> "ModelFile":
        try:
            content = Path(path).read_text("utf-8-sig")
            return cls(path, content, msgspec.json.decode(content, type=Envelope))
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        except (msgspec.DecodeError, UnicodeError) as error:
            raise InputError(
                f"{path} is not an automaton or a recommender saved by Navcore: {error}."
            ) from error

    @property
    def kind(self) -> str:
        return self.envelope.format.removeprefix("navcore-")

    def decoded(self, fields: type[Saved], kind: str, latest_version: int) -> Saved:
        if self.kind != kind:
            raise InputError(f"{self.path} is a saved {self.kind}. Open it with load_model.")
        if self.envelope.version > latest_version:
            raise InputError(f"{self.path} comes from a later Navcore. Upgrade to open it.")
        try:
            return msgspec.json.decode(self.content, type=fields)
        except msgspec.DecodeError as error:
            raise self.damaged(str(error)) from error

    def damaged(self, cause: str) -> InputError:
        return InputError(f"{self.path} is damaged: {cause}.")
