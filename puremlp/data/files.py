"""Reading a file, plain or gzipped, within the limit; and writing one without harming any."""

import codecs
import gzip
import io
import os
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO, cast

from .. import limits
from ..core.errors import PuremlpError
from ..remedies import option

FilePath = str | os.PathLike[str]

# Kinds of file, and how they start.
MODEL = "a puremlp model", rb'^\s*\{[\s\S]*"puremlp model"'
PAGE = "a web page", rb"(?i)^\s*<(!doctype )?html"
NOT_TABLES = {
    rb"PK\x03\x04": "a spreadsheet workbook or a zip archive. Save the sheet as CSV, or unpack it",
    rb"\xd0\xcf\x11\xe0": "a spreadsheet workbook. Save the sheet as CSV",
    rb"PAR1": "a Parquet file. Save the table as CSV",
    rb"\0\0[\x08-\x0e]": "an IDX file of images, not a table",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0|RIFF....WEBP|II\*\0": "a picture, not a table",
    rb"%PDF-": "a PDF document, not a table",
    rb"(?i)(\s*%[^\n]*\n)*\s*@relation\s": "an ARFF file. Delete its lines down to @data",
    rb"(?i)\s*<(!doctype )?html": "a web page. Download the table itself, the raw file",
    rb'\s*(\[\s*)?\{\s*"': "JSON. Save the table as CSV",
    rb"(?!\xff\xfe|\xfe\xff).{0,500}[\x01-\x06]": "a binary file, not a table",
}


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


def read_lines(path: FilePath, encoding: str) -> list[str]:
    """The lines of a table's file, each with its line end."""
    with open_bytes(path) as file:
        name, start = Path(path).name, peek(file, 50_000).removeprefix(codecs.BOM_UTF8)
        for pattern, kind in NOT_TABLES.items():
            if re.match(pattern, start, re.DOTALL):
                raise PuremlpError(f"{name} is {kind}.")
        try:
            with io.TextIOWrapper(file, encoding, newline="") as text:
                most = 2 * limits.ROWS + 3  # leaves room for a blank line after each row
                read_line = partial(text.readline, limits.LINE_LENGTH + 1)
                lines = [line.lstrip("\ufeff") for line in islice(iter(read_line, ""), most + 1)]
            if lines and "\0" in lines[0]:  # as every line of UTF-16 has
                raise UnicodeError
        except UnicodeError:
            raise PuremlpError(
                f"{name} is not {encoding.upper()} text. Save it as CSV UTF-8, or name its "
                f"encoding, such as {option('encoding', 'cp1252')} or "
                f"{option('encoding', 'utf-16')}."
            ) from None
        except LookupError:
            raise PuremlpError(f"There is no encoding {encoding!r}. Try cp1252.") from None
    if len(lines) > most:
        raise PuremlpError(f"{name} has too many lines: the limit is {limits.ROWS:,} rows.")
    for n, line in enumerate(lines, 1):
        if "\0" in line:
            raise PuremlpError(f"{name}, line {n} holds a NUL byte, which is not text.")
        if len(line) >= limits.LINE_LENGTH and not line.endswith(("\r", "\n")):
            limit = f"the limit of {limits.LINE_LENGTH:,} characters"
            raise PuremlpError(f"{name}, line {n} is past {limit}.")
    return lines


def peek(file: BinaryIO, count: int) -> bytes:
    """The first bytes of a file that has not been read yet, and afterwards still has not."""
    start = file.read(count)
    file.seek(0)
    return start


def require_writable(path: FilePath, inputs: Iterable[FilePath | None] = ()) -> None:
    """Refuse a path that cannot be written, or that is one of the job's other files.

    Call it before the work starts, so that no result is lost to a mistyped name.
    """
    require_path(path)
    try:
        _require_writable(path, Path(os.path.realpath(path)), filter(None, inputs))
    except OSError as error:
        raise _refusal(path, error.strerror) from None


def require_same_kind(path: FilePath, kind: str, start: bytes) -> None:
    """Refuse to replace a file that is not of this `kind`, whose first bytes match `start`."""
    if os.path.isfile(path) and os.path.getsize(path):
        with open(path, "rb") as file:
            if not re.search(start, file.read(2000)):
                raise _refusal(path, f"a file of that name exists, and it is not {kind}")


def write_atomically(path: FilePath, text: str) -> None:
    """Write UTF-8 text so that `path` holds either what it held before or all of the new text."""
    require_writable(path)
    content = text.encode("utf-8", errors="backslashreplace")
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = _draft(target)
    try:
        if _is_stream(path):
            Path(path).write_bytes(content)
            return
        with open(draft, "xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise _refusal(path, error.strerror) from None
    finally:
        draft.unlink(missing_ok=True)


def _require_writable(path: FilePath, target: Path, inputs: Iterable[FilePath]) -> None:
    for other in inputs:
        both_exist = os.path.exists(other) and target.exists()
        if target == Path(os.path.realpath(other)) or (both_exist and target.samefile(other)):
            raise _refusal(path, f"that would overwrite {other}. Choose another name")
    if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
        raise _refusal(path, "it names a folder, not a file")
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise _refusal(path, "it is read-only")
    if not _is_stream(path):
        if not target.parent.is_dir():
            raise _refusal(path, f"there is no folder {target.parent}")
        draft = _draft(target)
        draft.touch(exist_ok=False)
        draft.unlink()
        with suppress(FileNotFoundError):
            target.stat()  # fails for a name that is too long


def _is_stream(path: FilePath) -> bool:
    """Whether this is a pipe or a device, such as /dev/stdout, which must not be replaced."""
    return os.path.exists(path) and not os.path.isfile(path)


def _draft(target: Path) -> Path:
    return target.with_name(f".puremlp-{os.urandom(6).hex()}.tmp")


def _refusal(path: FilePath, reason: str | None) -> PuremlpError:
    return PuremlpError(f"Cannot write {path}: {reason}.")
