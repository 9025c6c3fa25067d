"""Tables to one corpus: sides, the ids or recordings by which they meet, and their markup."""
