"""The one exception that users are meant to see."""


class InputError(Exception):
    """Something a user can mend. The message names the file, the place and the fix, and is shown with no traceback."""
