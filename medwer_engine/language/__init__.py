"""All that is known about one language, as one object."""
