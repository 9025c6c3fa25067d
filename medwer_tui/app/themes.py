"""The explorer's dark and light themes, built on the colours that reports use."""

from rich.terminal_theme import TerminalTheme
from textual.theme import Theme

from medwer_tui.view.styles import DARK, LIGHT


def _theme(name: str, colours: TerminalTheme, surface: str, panel: str, cursor: str) -> Theme:
    red, green, yellow, blue = (colours.ansi_colors[number] for number in range(1, 5))

    def code(colour: tuple[int, int, int]) -> str:
        return "#" + bytes(colour).hex()

    return Theme(
        name=f"medwer-{name}",
        dark=name == "dark",
        primary=code(blue),
        accent=code(blue),
        error=code(red),
        success=code(green),
        warning=code(yellow),
        foreground=colours.foreground_color.hex,
        background=colours.background_color.hex,
        surface=surface,
        panel=panel,
        variables={
            "block-cursor-background": cursor,
            "block-cursor-foreground": colours.foreground_color.hex,
            "block-cursor-text-style": "none",
            "footer-background": surface,
            "footer-key-foreground": code(blue),
            "scrollbar": panel,
            "scrollbar-background": colours.background_color.hex,
        },
    )


THEMES = (
    _theme("dark", DARK, surface="#1f2530", panel="#3a4354", cursor="#2a3a55"),
    _theme("light", LIGHT, surface="#edeff2", panel="#c3c9d3", cursor="#d6e4f9"),
)
