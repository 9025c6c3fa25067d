"""How results look, whatever shows them: shared by the explorer and the reports."""
