"""Finds the audio of a place in a transcript, and plays or cuts it."""

from medwer_tui.audio.clips import Clip, clip_at
from medwer_tui.audio.cutting import CLIP_KEYS, clip_cells

__all__ = ["CLIP_KEYS", "Clip", "clip_at", "clip_cells"]
