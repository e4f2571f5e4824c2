"""What one cell means: a number, a word or nothing, in any of the ways that people write them."""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from ..core.errors import PuremlpError

Cell = float | str | None

MISSING = {"", "?", "na", "n/a", "nan", "null", "#n/a"}
TRUTHS = {"true": 1.0, "false": 0.0}
FEW = 10  # so few different values can be a set of classes, or the steps of a scale

CURRENCY = r"(?:US|R)?\$|[€£¥₹₩₽₺]|Rp\.?|Rs\.?|USD|EUR"
KNOWN_UNIT = r"[kKMGcdmµμn]?([gmlLsWVJ]|Wh|Hz|Pa)|[kKMGT][bB]|mA|lbs?|oz|ft|in|mi|h|min|°[CF]"
_NUMERAL = rf"""(?x) (?P<minus>[-−]?)\+? (?:(?P<currency>{CURRENCY})\s*)? (?P<inner_minus>[-−]?)
    (?P<digits>(?:[0-9][0-9.,'’\s]{{0,40}}|[.,])?[0-9]) (?P<exponent>[eE][-+]?[0-9]{{1,3}})?
    \s? (?P<unit>%|{CURRENCY}|(?:°|[^\W\d])[^\s0-9,;|]{{0,9}})?"""
# The digits, with each of the two decimal marks. The other mark then sets off the thousands.
_DIGITS = {
    ".": r"([1-9]\d{0,2}([,'’\s]\d{3})+|[1-9]\d?(,\d\d)+,\d{3}|\d*)(\.\d+)?",
    ",": r"([1-9]\d{0,2}([.'’\s]\d{3})+|\d*)(,\d+)?",
}
_MONTH = r"""(jan(uar[iy]?)? | feb(ruar[iy]?)? | mar(ch|et)? | apr(il)? | m(ay|ei) | jun[ei]?
    | jul[iy]? | aug(ust)? | agustus | sep(t|tember)? | o[ck]t(ober)?
    | (nov|de[cs])(ember)?)\b\.?"""
_DATE = rf"""(?xi) (\d{{1,4}}([-/.])\d\d?\2\d{{2,4}} | \d{{4}}[-/.]\d\d?[-/.]\d | \d\d?:\d\d
    | (19|20)\d\d[-/][01]\d | \d\d?[-.\s]+{_MONTH} | ([a-z]{{3,9}},?\s)?{_MONTH}[-\s]\d+) (?!\d)"""


class Category(str):
    """Text that is known to name a category, even if it looks like a number or a gap."""

    __slots__ = ()


def read_cell(raw: Any) -> Cell:
    """A float, also for a number passed as text; None for a missing cell; or else a word."""
    if isinstance(raw, Category):
        return raw
    text = isinstance(raw, str)
    if not text and (raw is None or type(raw).__name__ in ("NAType", "NaTType")):  # pandas' gaps
        return None
    if not text and re.search("date|time", type(raw).__name__.lower()):
        raise PuremlpError("a date or a time must be turned into a number, or left out")
    try:
        if not (text and "_" in raw):  # float() would read 1_2 as twelve
            number = float(raw)
            return None if math.isnan(number) else number
    except OverflowError:
        return math.inf
    except (TypeError, ValueError):
        pass
    if text:
        return None if raw.strip().casefold() in MISSING else str(raw).strip()
    raise PuremlpError(f"a cell holds a number or a category's name, not a {type(raw).__name__}")


def as_text(value: object) -> str:
    """A value as it would stand in a file."""
    return str(value + 0.0).removesuffix(".0") if isinstance(value, float) else str(value).strip()


@lru_cache(maxsize=4096)
def tidied(text: str) -> str:
    """The text in one Unicode spelling, without spare spaces or a final point."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    return text.rstrip(". ") or text


def folded(text: str) -> str:
    """The form in which words are compared.

    >>> folded(" New  York.")
    'new york'
    """
    return tidied(text).casefold()


def match(values: Iterable[Any], known: Collection[Any]) -> dict[Any, Any]:
    """For each value, the known one that it stands for, if exactly one fits.

    The same value fits best, then the same text, the same text in any case, and the same number.

    >>> match(["a", "b", "YES", 7.0, "new"], ["a", "A", "B", "yes", "07"])
    {'a': 'a', 'b': 'B', 'YES': 'yes', 7.0: '07'}
    """
    keys: list[Callable[[Any], object]] = [
        lambda value: value,
        lambda value: tidied(as_text(value)),
        lambda value: folded(as_text(value)),
        lambda value: TRUTHS.get(as_text(value).lower(), read_cell(as_text(value))),
    ]
    found: dict[Any, Any] = {}
    rest = list(dict.fromkeys(values))
    for key in keys:
        fitting: dict[object, list[Any]] = {}
        for candidate in known if rest else ():
            fitting.setdefault(key(candidate), []).append(candidate)
        fitting.pop(None, None)
        found |= {v: fits[0] for v in rest if len(fits := fitting.get(key(v), [])) == 1}
        rest = [value for value in rest if value not in found]
    return found


class Numeral(NamedTuple):
    """A written number: its value under each decimal mark that makes sense of it, and its unit."""

    readings: dict[str, float]
    digits: str
    unit: str

    @property
    def doubt(self) -> str:
        """If it has two values, as 1,234 has, words that say so."""
        values = dict.fromkeys(map(as_text, self.readings.values()))
        return f"can be {' or '.join(values)}" if len(values) > 1 else ""

    @property
    def lettered(self) -> bool:
        """Whether its unit is letters, so that it might be a name, as 1st and 4WD are."""
        return self.unit not in ("", "%") and not re.fullmatch(CURRENCY, self.unit)

    def value(self, decimal: str = ".") -> float:
        return self.readings.get(decimal, next(iter(self.readings.values())))


def read_numeral(text: str) -> Numeral | None:
    """What the text means as a number, if anything.

    >>> [read_numeral(text).readings for text in ("1,234", "-12,5%", "($3.25)")]
    [{'.': 1234.0, ',': 1.234}, {',': -0.125}, {'.': -3.25}]
    """
    parts = re.fullmatch(_NUMERAL, text := text.strip()) or re.fullmatch(_NUMERAL, _unbooked(text))
    if not parts or (parts["currency"] and parts["unit"]):
        return None
    digits, unit = parts["digits"], parts["currency"] or parts["unit"] or ""
    sign = "-" if parts["minus"] or parts["inner_minus"] else ""
    exponent = int((parts["exponent"] or "e0")[1:]) - (2 if unit == "%" else 0)
    readings = {
        mark: float(sign + re.sub(rf"[^\d{mark}]", "", digits).replace(mark, ".") + f"e{exponent}")
        for mark, pattern in _DIGITS.items()
        if re.fullmatch(pattern, digits)
    }
    if len(readings) == 2 and unit in ("$", "£"):  # these are written with a decimal point
        del readings[","]
    elif len(readings) == 2 and unit.startswith("Rp"):  # and a rupiah has no thousandths
        del readings[min(readings, key=lambda mark: abs(readings[mark]))]
    return Numeral(readings, digits, unit) if readings else None


def _unbooked(text: str) -> str:
    """A bookkeeper's (3.25), 3.25-, 850,- and $- as -3.25, -3.25, 850,0 and $0."""
    text = re.sub(r"^(.*[.,]\d\d)-$", r"-\1", text.removesuffix("/-"))
    text = re.sub(rf"^((?:{CURRENCY})?)\s*\((.+)\)$", r"-\1\2", text)
    text = re.sub(r"(?<=\d[.,])[-–—]+", "0", text)
    text = re.sub(rf"^({CURRENCY})\s*[-–—]$", r"\g<1>0", text)
    return re.sub(rf"^[-–—]\s*({CURRENCY})$", r"0\1", text)


def unit_key(unit: str) -> str:
    """The form in which units are compared: Kg is kg and lbs is lb, but mW is not MW."""
    if re.fullmatch(r"[mM]([gmsWVAJ]|Wh|Hz|Pa)|[kKMGT][bB]", unit):
        return unit
    return re.sub(r"(?<=..)s$", "", folded(unit))


def is_number(text: str) -> bool:
    """Whether one cell, seen alone, is a number."""
    if not isinstance(cell := read_cell(text), str):
        return cell is not None
    if not (numeral := read_numeral(cell)) or not numeral.lettered:
        return bool(numeral)
    return not numeral.digits.isdigit() or bool(re.fullmatch(rf".* ({KNOWN_UNIT})", cell))


def is_date(text: str) -> bool:
    """Whether the text starts as a date or a time of day does."""
    return bool(re.match(_DATE, text))
