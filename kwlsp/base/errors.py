"""The error for a request that cannot be carried out as it was made."""


class UsageError(Exception):
    """kwlsp could not run. The message is one line that says what to do."""
