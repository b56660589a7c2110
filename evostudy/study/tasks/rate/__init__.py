"""Rating a screen of patterns, generation after generation."""
