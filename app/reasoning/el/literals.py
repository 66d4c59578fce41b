"""Which literals are the same value."""

from collections.abc import Hashable
from contextlib import suppress
from decimal import Decimal

from ontocarve.owl.expressions import Literal
from ontocarve.owl.vocabulary import XSD, XSD_BOOLEAN, XSD_STRING

_NUMBER_NAMES = """decimal integer nonNegativeInteger nonPositiveInteger positiveInteger negativeInteger
long int short byte unsignedLong unsignedInt unsignedShort unsignedByte"""
_NUMBERS = {XSD + name for name in _NUMBER_NAMES.split()}


def value_of(literal: Literal) -> Hashable:
    """Equal for literals that are known to be equal, such as 1, 01 and 1.0."""
    if literal.datatype in _NUMBERS:
        with suppress(ArithmeticError):
            if (number := Decimal(literal.text)).is_finite():
                return number
    if literal.datatype == XSD_BOOLEAN:
        return XSD_BOOLEAN, literal.text.strip() in ("true", "1")
    return literal


def is_comparable(literal: Literal) -> bool:
    """Whether `value_of` knows every spelling of it."""
    return literal.datatype in _NUMBERS or literal.datatype in (XSD_STRING, XSD_BOOLEAN)
