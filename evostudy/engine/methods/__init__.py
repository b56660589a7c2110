"""How the next genomes are chosen."""
