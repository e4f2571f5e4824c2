"""What one cell means: a number, a word or nothing, in any of the ways that people write them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from ..core.errors import PuremlpError

Cell = float | str | None

MISSING = {"", "?", "na", "n/a", "nan", "null", "#n/a"}
TRUTHS = {"true": 1.0, "false": 0.0}
SHORT_WORDS = {"no", "ok", "on", "up", "ja", "ya", "si", "sí"}  # among longer words, no codes
FEW = 10  # so few different values can be a set of classes, or the steps of a scale

CURRENCY = r"[A-Z]{0,2}\$|[€£¥₹₩₽₺₱฿₫₦]|(?:Rp|Rs|kr)\.?|RM|USD|EUR|GBP|CHF|I[DN]R"
KNOWN_UNIT = r"[kKMGcdmµμn]?([gmlLsWVJ]|Wh|Hz|Pa)|[kKMGT][bB]|mA|lbs?|oz|ft|in|mi|h|min|°[CF]?"
_NUMERAL = rf"""(?x) (?P<minus>[-−–]?)\+? (?:(?P<currency>{CURRENCY})\s*)? (?P<inner_minus>[-−–]?)
    (?P<digits>(?:[0-9][0-9.,'’\s]{{0,40}}|[.,])?[0-9]) (?P<exponent>[eE][-+]?[0-9]{{1,3}})?
    \s? (?P<unit>%|{CURRENCY}|[ck]?m[23]|(?:sq\.?\s)?(?:°|[^\W\d])[^\s0-9,;|]{{0,9}})?"""
# The digits, with each of the two decimal marks. The other mark then sets off the thousands.
_DIGITS = {
    ".": r"([1-9]\d{0,2}([,'’\s]\d{3})+|[1-9]\d?(,\d\d)+,\d{3}|\d*)(\.\d+)?",
    ",": r"([1-9]\d{0,2}([.'’\s]\d{3})+|\d*)(,\d+)?",
}
DOUBTFUL = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")  # float() reads it, but it may be in thousands
_MONTH = r"""(jan(uar[iy]?)? | feb(ruar[iy]?)? | mar(ch|et)? | apr(il)? | m(ay|ei) | jun[ei]?
    | jul[iy]? | aug(ust)? | agustus | sep(t|tember)? | o[ck]t(ober)?
    | (nov|de[cs])(ember)?)\b\.?"""
_DATE = rf"""(?xi) (\d{{1,4}}([-/.])\d\d?\2\d{{2,4}} | \d{{4}}[-/.]\d\d?[-/.]\d
    | [012]\d:[0-5]\d | \d:\d\d(:\d\d|\s?[ap]m) | (19|20)\d\d[-/][01]\d
    | \d\d?[-.\s]+{_MONTH} | ([a-z]{{3,9}},?\s)?{_MONTH}[-\s]\d+) (?!\d)"""


class Category(str):
    """Text that is known to name a category, even if it looks like a number or a gap."""

    __slots__ = ()


def read_cell(raw: Any) -> Cell:
    """A float, also for a number passed as text; None for a missing cell; or else a word."""
    text, kind = isinstance(raw, str), type(raw).__name__
    if isinstance(raw, Category):
        return raw
    if raw is None or kind in ("NAType", "NaTType"):  # pandas' gaps
        return None
    if not isinstance(raw, str | float | int) and re.search("(?i)date|time|period", kind):
        raise PuremlpError("a date or a time must be turned into a number, or left out")
    try:
        if not (text and "_" in raw):  # float() would read 1_2 as twelve
            return None if math.isnan(number := float(raw)) else number
    except OverflowError:
        return math.inf
    except (TypeError, ValueError):
        if not text:
            raise PuremlpError(f"a cell holds a number or a word, not a {kind}") from None
    return None if raw.strip().casefold() in MISSING else str(raw).strip()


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


def spellings(texts: Iterable[str]) -> dict[str, str]:
    """Each text with the first spelling of its category. Case counts in a code, not in a word.

    A code has a letter or two, or is made of pairs of them, as a genotype is.

    >>> [*spellings(["Yes", "yes", "No", "no", "AaBb", "aabb", "2.0", "2"]).values()]
    ['Yes', 'Yes', 'No', 'No', 'AaBb', 'aabb', '2', '2']
    """
    letters = {text: "".join(filter(str.isalpha, folded(text))) for text in texts}
    words = {text for text in letters if not re.fullmatch(r".?.?|((.)\2)+", letters[text])}
    first: dict[str, str] = {}
    found = {}
    for text in letters:
        twin = text.removesuffix(".0") if text.removesuffix(".0") in letters else text
        is_word = text in words or (words and folded(text) in SHORT_WORDS)
        found[text] = first.setdefault(folded(twin) if is_word else tidied(twin), twin)
    return found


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
    if re.fullmatch(r"-?[0-9]+,([0-9]{1,2}|[0-9]{4,})", text):  # the commonest case, made quick
        return Numeral({",": float(text.replace(",", "."))}, text.lstrip("-"), "")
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
    # A price has no thousandths, except in $1.234 for a litre of fuel.
    in_thousands = unit.startswith(("Rp", "IDR")) or (unit in ("$", "£") and "," in digits)
    if in_thousands and len(set(readings.values())) == 2:
        del readings["," if "," in digits else "."]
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
    if re.fullmatch(r"[mM](.?|[^a-z].*[a-z])|[kKGT][bB]", unit):
        return unit.replace("L", "l")
    return re.sub(r"(?<=..)s$", "", folded(unit))


def measurements(words: Collection[str]) -> dict[str, Numeral]:
    """Those of a column's words that are numbers: 1,5 and 2.5 kg are, and 2nd is not."""
    numerals = {word: numeral for word in words if (numeral := read_numeral(word))}
    lettered = {text: numeral for text, numeral in numerals.items() if numeral.lettered}
    units = Counter(unit_key(numeral.unit.lower()) for numeral in lettered.values())
    known = all(re.fullmatch(KNOWN_UNIT, numeral.unit) for numeral in lettered.values())
    if len(lettered) > FEW:
        measured = known or max(units.values()) >= 0.8 * len(lettered)
    else:
        evident = any(" " in text or not n.digits.isdigit() for text, n in lettered.items())
        measured = len(numerals) == len(words) and evident + known + (len(units) == 1) >= 2
    return numerals if measured else {t: n for t, n in numerals.items() if t not in lettered}


def is_number(text: str) -> bool:
    """Whether one cell, seen alone, is a number."""
    if not isinstance(cell := read_cell(text), str):
        return cell is not None
    if not (numeral := read_numeral(cell)) or not numeral.lettered:
        return bool(numeral)
    return not numeral.digits.isdigit() or bool(re.fullmatch(rf".* ({KNOWN_UNIT})", cell))


def is_nines(value: float) -> bool:
    """Whether it is what instruments and surveys write for "no reading": 99, -999.9 and so on."""
    return bool(re.fullmatch(r"-?99+(\.9+)?", as_text(float(value))))


def is_date(text: str) -> bool:
    """Whether the text starts as a date or a time of day does."""
    return bool(re.match(_DATE, text))
