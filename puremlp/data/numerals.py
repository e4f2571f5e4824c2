"""Numbers and dates as people write them: 5,1 and 1,234.50 and $5 and 12% and 3 kg."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from .cells import FEW, read_cell

_CURRENCY = r"(?:US|R)?\$|[€£¥₹₩₽₺]|Rp\.?|Rs\.?|USD|EUR"
_NUMERAL = re.compile(
    rf"""(?P<minus>[-−]?)\+? (?:(?P<currency>{_CURRENCY})\s?)? (?P<inner_minus>[-−]?)
    (?P<digits>(?:[0-9][0-9.,'’\s]{{0,40}}|[.,])?[0-9]) (?P<exponent>[eE][-+]?[0-9]{{1,3}})?
    \s? (?P<unit>%|{_CURRENCY}|(?:°|[^\W\d])[^\s0-9,;|]{{0,9}})?""",
    re.VERBOSE,
)
# The digits, with each of the two decimal marks. The other mark then sets off the thousands.
_DIGITS = {
    ".": re.compile(r"([1-9]\d{0,2}([,'’\s]\d{3})+|[1-9]\d?(,\d\d)+,\d{3}|\d*)(\.\d+)?"),
    ",": re.compile(r"([1-9]\d{0,2}([.'’\s]\d{3})+|\d*)(,\d+)?"),
}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"""(\d{{1,4}}([-/.])\d\d?\2\d{{2,4}} | \d{{4}}[-/.]\d\d?[-/.]\d | (19|20)\d\d[-/][01]\d
    | \d\d?:\d\d | \d\d?[-.\s]+{_MONTH} | ([a-z]{{3,9}},?\s)?{_MONTH}[-\s]\d+) (?![\d])""",
    re.VERBOSE | re.IGNORECASE,
)


class Numeral(NamedTuple):
    """A written number: its value under each decimal mark that makes sense of it, and its unit."""

    readings: dict[str, float]
    digits: str
    unit: str

    @property
    def doubtful(self) -> bool:
        """Whether it has two values, as 1,234 has."""
        return len(set(self.readings.values())) > 1

    @property
    def lettered(self) -> bool:
        """Whether its unit is letters, so that it might be a name, as 1st and 4WD are."""
        return self.unit not in ("", "%") and not is_currency(self.unit)


def read_numeral(text: str) -> Numeral | None:
    """What the text means as a number, if anything.

    >>> read_numeral("1,234").readings, read_numeral("-12,5%").readings
    ({'.': 1234.0, ',': 1.234}, {',': -0.125})
    """
    parts = _NUMERAL.fullmatch(text.strip())
    if not parts or (parts["currency"] and parts["unit"]):
        return None
    digits, unit = parts["digits"], parts["currency"] or parts["unit"] or ""
    sign = "-" if parts["minus"] or parts["inner_minus"] else ""
    exponent = int((parts["exponent"] or "e0")[1:]) - (2 if unit == "%" else 0)
    readings = {
        mark: float(sign + re.sub(rf"[^\d{mark}]", "", digits).replace(mark, ".") + f"e{exponent}")
        for mark, pattern in _DIGITS.items()
        if pattern.fullmatch(digits)
    }
    if unit in ("$", "£") and "." in readings:  # these are written with a decimal point
        readings.pop(",", None)
    return Numeral(readings, digits, unit) if readings else None


def numerals_among(words: Iterable[str]) -> dict[str, Numeral]:
    """Those of one column's words that are written numbers.

    Letters after a number count as a unit only in a column that looks measured: 2.5 kg, not 2nd.
    """
    numerals = {word: numeral for word in words if (numeral := read_numeral(word))}
    lettered = [numeral for numeral in numerals.values() if numeral.lettered]
    measured = len(lettered) > FEW or not all(numeral.digits.isdigit() for numeral in lettered)
    if measured and len({numeral.unit.casefold() for numeral in lettered}) <= 3:
        return numerals
    return {word: numeral for word, numeral in numerals.items() if not numeral.lettered}


def is_number(text: str) -> bool:
    """Whether one cell, seen alone, is a number."""
    cell = read_cell(text)
    if isinstance(cell, str):
        return bool(numerals_among([cell]))
    return cell is not None


def is_currency(unit: str) -> bool:
    """Whether the unit is money's."""
    return bool(re.fullmatch(_CURRENCY, unit))


def is_date(text: str) -> bool:
    """Whether the text starts as a date or a time of day does."""
    return bool(_DATE.match(text))
