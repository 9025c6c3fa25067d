"""The one error that users are meant to see, and the checks on texts that programs pass in."""

from collections.abc import Iterable, Sequence


class InputError(ValueError):
    """Bad input or usage. The message names the file, the line and the cause."""

    def __init__(self, message: str, details: Sequence[str] = ()) -> None:
        # Lines are kept apart so that a line break inside a file name cannot pose as one.
        self.lines = [message, *details]
        super().__init__("\n".join(self.lines))


def check_text(text: object, place: str) -> None:
    """`place` is what the caller calls it: `hyp`, `refs[3]`."""
    if not isinstance(text, str):
        found = "None" if text is None else f"of type {type(text).__name__}"
        raise InputError(f'{place} is {found}, but a text must be a string; use "" for silence')


def checked_texts(texts: Iterable[str], place: str) -> list[str]:
    # A lone string would be scored letter by letter.
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise InputError(f"{place} must be a list of strings, not {type(texts).__name__}")
    listed = list(texts)
    for at, text in enumerate(listed):
        if not isinstance(text, str):
            check_text(text, f"{place}[{at}]")
    return listed
