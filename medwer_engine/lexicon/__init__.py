"""The typed clinical terms, and how words resemble them."""
