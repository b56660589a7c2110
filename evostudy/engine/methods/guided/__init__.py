"""A method that learns from every choice, and the simulated trial that compares it with others."""
