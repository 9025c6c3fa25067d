"""English words as another script writes them."""
