"""What a report leaves out because it cannot be made. The analyst is told, and not the owner."""

from collections.abc import Iterator
from contextlib import contextmanager

from navcore.core.errors import InputError


class Omissions(list[str]):
    @contextmanager
    def of(self, part: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.append(f"{part} is left out of the report. {error}")
