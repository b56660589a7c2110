class UserError(Exception):
    """A mistake in what the user supplied. The message names the cause and, where there is one, the fix."""
