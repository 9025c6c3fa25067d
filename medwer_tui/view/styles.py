"""What each role of text looks like. Every colour comes with a mark or a style of its own."""

from collections.abc import Iterable

from rich.style import Style
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from medwer_tui.view.blocks import CURSOR, Fragment
from medwer_tui.view.safe import safe

STYLES = {
    role: Style.parse(style)
    for role, style in {
        "": "none",
        "muted": "dim",
        "strong": "bold",
        "accent": "blue",
        "title": "bold blue",
        "good": "bold green",
        "notice": "yellow",
        "critical": "bold red",
        "major": "bold bright_yellow",
        "minor": "yellow",
        "term": "italic cyan",
        "lost": "magenta",
        "free": "dim",
        "forgiven": "italic green",
        "script": "italic underline green",
        "near": "italic underline yellow",
        "error": "underline yellow",
        "missed": "bold underline magenta",
        "in-critical": "bold underline red",
        "in-major": "bold underline bright_yellow",
    }.items()
}
STYLES |= {role + CURSOR: style + Style(reverse=True, dim=False) for role, style in STYLES.items()}


def _theme(background: str, foreground: str, colours: str) -> TerminalTheme:
    def rgb(code: str) -> tuple[int, int, int]:
        red, green, blue = bytes.fromhex(code)
        return red, green, blue

    *normal, orange = map(rgb, colours.split())
    return TerminalTheme(
        rgb(background), rgb(foreground), normal, [*normal[:3], orange, *normal[4:]]
    )


# The eight terminal colours, then the orange that stands in for bright yellow.
DARK = _theme("161a22", "d7dce5", "161a22 ff7080 8fcf9a e2c97e 7fb2f5 d99cf2 79cdd6 d7dce5 ffa657")
LIGHT = _theme("fcfcfa", "23272f", "23272f c4182f 23753a 806200 1a5fc0 8f35ad 0b7180 fcfcfa b84e00")


def rich_text(line: Iterable[Fragment]) -> Text:
    """A line as Rich text. Nothing reaches Rich or Textual otherwise, so none is read as markup."""
    return Text.assemble(*((safe(text), STYLES[role]) for text, role in line))
