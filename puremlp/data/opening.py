"""Opening a file to read: plain or gzipped, and never larger than the limit."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, cast

from .. import limits
from ..core.errors import PuremlpError

FilePath = str | os.PathLike[str]


def require_path(path: object) -> None:
    """Refuse an open file, or anything else that is not a file's path."""
    if not isinstance(path, str | os.PathLike):
        raise PuremlpError(f"Give the path of a file, not a {type(path).__name__}.")


@contextmanager
def open_bytes(path: FilePath, limit: int | None = None) -> Iterator[BinaryIO]:
    """The file's bytes, unpacked if it is gzipped. Whatever goes wrong is a PuremlpError."""
    require_path(path)
    limit = limit or limits.FILE_BYTES
    try:
        with open(path, "rb") as opened:
            file: BinaryIO = opened if opened.seekable() else io.BytesIO(opened.read(limit + 1))
            if peek(file, 2) == b"\x1f\x8b":
                file = cast(BinaryIO, gzip.GzipFile(fileobj=file))
                size = file.seek(limit + 1)  # unpacks piece by piece, and keeps nothing
            else:
                size = file.seek(0, os.SEEK_END)
            if size > limit:
                raise PuremlpError(f"{path} holds more than {limit // 10**6} MB, the limit.")
            file.seek(0)
            yield file
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise PuremlpError(f"{path} is a gzip file that is cut off or damaged.") from None
    except OSError as error:
        raise PuremlpError(f"Cannot read {path}: {error.strerror}.") from None


def peek(file: BinaryIO, count: int) -> bytes:
    """The first bytes of a file that has not been read yet, and afterwards still has not."""
    start = file.read(count)
    file.seek(0)
    return start
