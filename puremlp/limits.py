"""The largest jobs that puremlp takes on. Past these it refuses at once."""

from .core.errors import PuremlpError

FILE_BYTES = 500_000_000  # in a data file, after unpacking
MODEL_BYTES = 100_000_000
LINE_LENGTH = 1_000_000  # characters in one line of a table
CELLS = 15_000_000  # rows × columns in a file: as many as train in 2 GB of memory
PIXELS = 100_000_000  # the same for pixels from 0 to 255, which take far less room
ROWS = 1_000_000
COLUMNS = 20_000  # in a table, and inputs to a network after one-hot encoding
CATEGORIES = 1_000  # different values in one text column
CLASSES = 1_000
LAYERS = 100
PARAMETERS = 2_000_000  # weights and biases in a network
SIGNALS = 20_000_000  # units in a network × records in one batch


def require_within(limit: int, count: int, what: str, advice: str = "") -> None:
    """Refuse a `count` of `what` that is past its limit."""
    if count > limit:
        raise PuremlpError(
            f"Too many {what}: {count:,}, and the limit is {limit:,}. {advice}".strip()
        )
