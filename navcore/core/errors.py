"""The one exception that users are meant to see."""


class InputError(ValueError):
    """The data or settings cannot be used. The message names the cause, in plain text."""
