"""Telling what an input is: its format, its columns, and which files of a folder to read."""
