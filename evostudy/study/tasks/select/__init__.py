"""Select pictures, and get a population bred from them."""
