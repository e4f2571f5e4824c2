"""The library's one error."""


class PuremlpError(ValueError):
    """A mistake in what was passed in. The message says what is wrong and where."""
