"""A message names its remedy as its reader would write it: a keyword, an option or a control."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Wording = Callable[[str, object], str]  # from an option's Python name and its value, or None


def as_keyword(name: str, value: object = None) -> str:
    """
    >>> as_keyword("decimal", "comma"), as_keyword("one_hot")
    ("decimal='comma'", 'one_hot=')
    """
    return f"{name}=" + ("" if value is None else repr(value))


def as_command_option(name: str, value: object = None) -> str:
    """
    >>> as_command_option("hidden", [16, 8]), as_command_option("header", False)
    ('--hidden 16,8', '--no-header')
    """
    flag = name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return f"--no-{flag}" if value is False else f"--{flag}"
    if isinstance(value, list):
        value = ",".join(map(str, value)) or "none"
    return f"--{flag} {value}"


_wording: ContextVar[Wording] = ContextVar("wording", default=as_keyword)


def option(name: str, value: object = None) -> str:
    """How the present caller sets this option."""
    return _wording.get()(name, value)


@contextmanager
def worded(wording: Wording) -> Iterator[None]:
    """Within this block, messages name their options in these terms."""
    token = _wording.set(wording)
    try:
        yield
    finally:
        _wording.reset(token)
