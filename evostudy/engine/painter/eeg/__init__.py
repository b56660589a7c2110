"""From a person's recordings to the painting style they imagine."""
