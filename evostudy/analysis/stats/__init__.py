"""Tests and models on plain arrays. Each returns plain data, with a reason wherever there is no answer."""
