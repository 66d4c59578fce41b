"""The values of literals, and ranges of numbers and dates."""

import math
import operator
import re
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ontocarve.owl import expressions as ex
from ontocarve.owl.signature import rewritten
from ontocarve.owl.vocabulary import XSD

AT_LEAST = XSD + "minInclusive"
ORDERED = ("decimal", "double", "float", "dateTime", "dateTimeStamp", "date", "gYear")
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    AT_LEAST: operator.ge,
    XSD + "minExclusive": operator.gt,
    XSD + "maxInclusive": operator.le,
    XSD + "maxExclusive": operator.lt,
}
_INTEGERS = {
    "integer": (-math.inf, math.inf),
    "nonNegativeInteger": (0, math.inf),
    "positiveInteger": (1, math.inf),
    "nonPositiveInteger": (-math.inf, 0),
    "negativeInteger": (-math.inf, -1),
}
for _name, _bits in (("long", 64), ("int", 32), ("short", 16), ("byte", 8)):
    _INTEGERS[_name] = (-(2 ** (_bits - 1)), 2 ** (_bits - 1) - 1)
    _INTEGERS[f"unsigned{_name.title()}"] = (0, 2**_bits - 1)
_DECIMAL = r"[+-]?(\d+\.?\d*|\.\d+)"
_DAY = r"\d{4}-\d\d-\d\d"
_SPELLINGS = {
    **dict.fromkeys(_INTEGERS, r"[+-]?\d+"),
    **dict.fromkeys(("double", "float"), _DECIMAL + r"([eE][+-]?\d+)?"),
    **dict.fromkeys(("dateTime", "dateTimeStamp"), _DAY + r"T\d\d:\d\d:\d\d(\.\d{1,3})?(Z|[+-]\d\d:\d\d)?"),
    "decimal": _DECIMAL,
    "date": _DAY,
    "gYear": r"\d{4}",
    "boolean": "true|false|0|1",
    "string": "(?s).*",
    "anyURI": r"[\w:/?#@!$&'()*+,;=.~-]*",
}


class Value(NamedTuple):
    """A literal's value. Two literals mean the same exactly when their values are equal."""

    space: str
    """Values of different spaces are neither equal nor comparable."""
    point: Any
    variant: object = None
    """Tells apart values at one point: 0 and −0, or an instant in two time zones."""


@lru_cache(1 << 16)
def value_of(literal: ex.Literal) -> Value | None:
    """None for an ill-formed literal, and for one of a rarer datatype."""
    name, text = literal.datatype.removeprefix(XSD), literal.text
    if name not in _SPELLINGS or not re.fullmatch(_SPELLINGS[name], text, re.ASCII):
        return None
    try:
        match name:
            case "string" | "anyURI":
                return Value(name, text, literal.language)
            case "boolean":
                return Value(name, text in ("true", "1"))
            case "double" | "float":
                with np.errstate(over="ignore"):
                    number = float(np.float32(text) if name == "float" else text)
                return Value(name, number, math.copysign(1, number))
            case "date":
                return Value(name, date.fromisoformat(text).toordinal())
            case "gYear":
                return Value(name, int(text))
            case "dateTime" | "dateTimeStamp":
                moment = datetime.fromisoformat(text)
                space = "dateTimeStamp" if moment.tzinfo else "dateTime"
                return Value(space, moment, moment.utcoffset()) if name in (space, "dateTime") else None
    except ValueError:
        return None
    lowest, highest = _INTEGERS.get(name, (-math.inf, math.inf))
    return Value("decimal", Decimal(text)) if lowest <= Decimal(text) <= highest else None


def identity_of(literal: ex.Literal) -> Value | ex.Literal:
    """Equal for literals that are known to be equal, such as 1, 01 and 1.0."""
    return value_of(literal) or literal


def holds(datatype: ex.Datatype, value: Value) -> bool:
    """Whether the datatype is known to have the value."""
    name = datatype.iri.removeprefix(XSD)
    if name in _INTEGERS and value.space == "decimal":
        return _INTEGERS[name][0] <= value.point <= _INTEGERS[name][1] and value.point == int(value.point)
    if name == value.space == "string":
        return not value.variant
    return name in (value.space, value.space.removesuffix("Stamp")) or datatype == ex.TOP_DATATYPE


def within(data_range: ex.DataRange, value: Value | None) -> bool | None:
    """Whether a range has the value, or None if that takes a reasoner."""
    match data_range:
        case ex.TOP_DATATYPE:
            return True
        case ex.DatatypeRestriction(datatype, facets) if value:
            bounds = [(_COMPARISONS.get(facet.iri), value_of(facet.value)) for facet in facets]
            checks = [
                compare(value.point, bound.point)
                for compare, bound in bounds
                if compare and bound and bound.space == value.space and holds(datatype, bound)
            ]
            if value.space in ORDERED and len(checks) == len(bounds):
                return all(checks) and holds(datatype, value)
    return None


def at_least(bound: ex.Literal, whole_numbers: bool) -> ex.DatatypeRestriction:
    value = value_of(bound)
    assert value
    name = value.space.removesuffix("Stamp")
    if name == "decimal":
        name = "integer" if whole_numbers else name
        bound = ex.Literal(str(int(value.point)) if whole_numbers else f"{value.point:f}", XSD + name)
    return ex.DatatypeRestriction(ex.Datatype(XSD + name), (ex.Facet(AT_LEAST, bound),))


def is_calendar(node: object) -> bool:
    """Whether it is xsd:date or xsd:gYear, which OWL 2 lacks and HermiT cannot order."""
    return isinstance(node, ex.Datatype) and node.iri in (XSD + "date", XSD + "gYear")


def as_numbers(node: Any) -> Any:
    """The node with each date or year replaced by an integer, which keeps their order."""

    def number(part: ex.Node) -> ex.Node | None:
        if (
            isinstance(part, ex.Literal)
            and is_calendar(ex.Datatype(part.datatype))
            and (value := value_of(part))
        ):
            return ex.Literal(str(value.point), XSD + "integer")
        return ex.Datatype(XSD + "integer") if is_calendar(part) else None

    return rewritten(node, number)
