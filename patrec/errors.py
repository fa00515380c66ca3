"""The one error that patrec raises for bad input."""


class InputError(ValueError):
    """Bad input. The message names the place and the cause."""


def quoted(value: object, most: int = 40) -> str:
    """A user's value, on one line and short enough for a message."""
    text = " ".join(str(value).split())
    return f"'{text}'" if len(text) <= most else f"'{text[:most]}…'"
