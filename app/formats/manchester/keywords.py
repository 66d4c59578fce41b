"""The tokens of Manchester syntax, and the words that its reader and writer share."""

import re

from ontocarve.formats.tokens import STRING_OR_COMMENT
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.vocabulary import OWL, RDF, XSD

NAME = r"""[^\s()\[\]{},<>"'^@=?\#][^\s()\[\]{},<>"^]*+"""
TOKEN = re.compile(
    rf"""->|{NAME}|<(?![=\s"]|[-+.]?\d)[^<>\n]*+>|[<>]=?|{STRING_OR_COMMENT}
        |'(?:[^'\\\n]++|\\[^\n])*+'?|\^\^|@[\w-]++|\S""",
    re.DOTALL | re.VERBOSE,
)

FRAMES: dict[str, type[ex.Entity]] = {
    "AnnotationProperty:": ex.AnnotationProperty,
    "Datatype:": ex.Datatype,
    "ObjectProperty:": ex.ObjectProperty,
    "DataProperty:": ex.DataProperty,
    "Class:": ex.Class,
    "Individual:": ex.NamedIndividual,
}

# A keyword to its restriction on an object property, and on a data property.
RESTRICTIONS = {
    "some": (ex.ObjectSomeValuesFrom, ex.DataSomeValuesFrom),
    "only": (ex.ObjectAllValuesFrom, ex.DataAllValuesFrom),
    "value": (ex.ObjectHasValue, ex.DataHasValue),
    "min": (ex.ObjectMinCardinality, ex.DataMinCardinality),
    "max": (ex.ObjectMaxCardinality, ex.DataMaxCardinality),
    "exactly": (ex.ObjectExactCardinality, ex.DataExactCardinality),
}

OPERATORS = {
    spelling: word
    for word in (*RESTRICTIONS, "Self", "and", "that", "or", "not", "inverse")
    for spelling in (word, word.lower(), word.upper())
}

CHARACTERISTICS = {
    kind.__name__.removesuffix("ObjectProperty"): kind
    for kind in ax.ObjectPropertyCharacteristic.__subclasses__()
}

FACETS = {
    ">=": XSD + "minInclusive",
    ">": XSD + "minExclusive",
    "<=": XSD + "maxInclusive",
    "<": XSD + "maxExclusive",
    "langRange": RDF + "langRange",
    **{name: XSD + name for name in ("length", "minLength", "maxLength", "pattern")},
    **{name: XSD + name for name in ("totalDigits", "fractionDigits")},
}

SHORT_DATATYPES = {name: ex.Datatype(XSD + name) for name in ("integer", "decimal", "float", "string")}

BARE_LITERAL = re.compile(
    r"""(?P<boolean>true|false)|(?P<integer>[-+]?\d+)|(?P<decimal>[-+]?\d*\.\d+)
      |(?P<float>[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?|-?INF|NaN)[fF]
      |(?P<double>[-+]?(?:\d+(?:\.\d+)?|\.\d+)[eE][-+]?\d+)""",
    re.ASCII | re.VERBOSE,
)
"""A literal without quotes. The group that matches is named for its datatype."""

_BUILT_IN = {
    entity.iri: entity
    for entity in (
        *(ex.THING, ex.NOTHING, ex.TOP_OBJECT_PROPERTY, ex.BOTTOM_OBJECT_PROPERTY),
        *(ex.TOP_DATA_PROPERTY, ex.BOTTOM_DATA_PROPERTY, ex.TOP_DATATYPE),
        *map(ex.Datatype, (OWL + "real", OWL + "rational")),
        *map(ex.Datatype, (RDF + "PlainLiteral", RDF + "XMLLiteral", RDF + "langString")),
    )
}


def built_in(iri: str) -> ex.Entity | None:
    """The class, property or datatype that OWL itself gives this IRI."""
    return ex.Datatype(iri) if iri.startswith(XSD) else _BUILT_IN.get(iri)
