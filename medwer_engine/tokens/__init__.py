"""A text cut into tokens, with its quantities and clauses. `Tokens` describes the result."""
