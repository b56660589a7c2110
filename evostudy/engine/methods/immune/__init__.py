"""Chao and Forrest's aesthetic immune system: each rejected genome censors its neighbours."""
