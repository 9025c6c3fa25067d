"""The explorer: the only part that imports Textual."""

# Textual must find Rich's cell widths already corrected.
import medwer_tui.view.widths  # noqa: F401
