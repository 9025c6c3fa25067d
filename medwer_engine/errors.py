"""The one error that users are meant to see."""

from collections.abc import Sequence


class InputError(ValueError):
    """Bad input or usage. The message names the file, the line and the cause."""

    def __init__(self, message: str, details: Sequence[str] = ()) -> None:
        # Lines are kept apart so that a line break inside a file name cannot pose as one.
        self.lines = [message, *details]
        super().__init__("\n".join(self.lines))
