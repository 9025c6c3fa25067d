"""One way to declare a key, which the footer, the help and the palette all read."""

from textual.binding import Binding


def key(keys: str, action: str, meaning: str, footer: str = "") -> Binding:
    # With priority, a key's action runs before the next key is read. Otherwise quick typing
    # after `/` would be taken for commands, and `f` could overtake the `j` before it.
    return Binding(keys, action, footer or meaning, bool(footer), priority=True, tooltip=meaning)
