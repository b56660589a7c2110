"""Goal exploration (IMGEP) of any bounded medium, guided by a region of interest."""
