"""The few types that every layer speaks."""
