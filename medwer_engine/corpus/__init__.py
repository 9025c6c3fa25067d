"""What was said and what was heard, as read from files."""
