"""SWRL rules as Protégé writes them: Parent(?x), age(?x, ?a), greaterThan(?a, 60) -> Elder(?x)."""

from typing import Any

from ontocarve.formats.grammar import Malformed, constructors
from ontocarve.formats.manchester.expressions import ExpressionParser, is_literal
from ontocarve.formats.manchester.keywords import OPERATORS
from ontocarve.owl import expressions as ex
from ontocarve.owl import rules
from ontocarve.owl.axioms import DLSafeRule

VARIABLES = "urn:swrl:var#"
"""The namespace that OWL API gives `?x`."""
_BUILT_INS = "http://www.w3.org/2003/11/swrlb#"
_EQUALITIES = {
    spelling: atom
    for word, atom in (("SameAs", "SameIndividualAtom"), ("DifferentFrom", "DifferentIndividualsAtom"))
    for spelling in (word, word + ":")
}
_CONSTRUCTORS = constructors()


def read_rule(parser: ExpressionParser) -> DLSafeRule:
    body = () if parser.token == "->" else parser.listed(lambda: _atom(parser))
    parser.expect("->")
    has_head = parser.at_name() or parser.token in ("(", "{", *_EQUALITIES)
    return DLSafeRule(body, parser.listed(lambda: _atom(parser)) if has_head else ())


def _atom(parser: ExpressionParser) -> rules.Atom:
    if parser.token in _EQUALITIES:
        return _CONSTRUCTORS[_EQUALITIES[parser.advance()]](_arguments(parser))
    if OPERATORS.get(parser.token) == "inverse":
        return _CONSTRUCTORS["ObjectPropertyAtom"]([parser.object_property(), *_arguments(parser)])
    if parser.at_data_range():
        return _CONSTRUCTORS["DataRangeAtom"]([parser.data_range(), *_arguments(parser)])
    if parser.ahead != "(" or not parser.at_name():
        return _CONSTRUCTORS["ClassAtom"]([parser.description(), *_arguments(parser)])
    name = parser.advance()
    arguments, kinds = _arguments(parser), parser.names.kinds(name)
    for kind, atom, arity in (
        (ex.Class, "ClassAtom", 1),
        (ex.ObjectProperty, "ObjectPropertyAtom", 2),
        (ex.DataProperty, "DataPropertyAtom", 2),
    ):
        if kind in kinds and len(arguments) == arity:
            return _CONSTRUCTORS[atom]([parser.names.entity(name, kind), *arguments])
    return _CONSTRUCTORS["BuiltInAtom"]([_built_in(parser, name), *arguments])


def _built_in(parser: ExpressionParser, name: str) -> str:
    """An undeclared name is a built-in. OWL API writes the standard ones without declaring their prefix."""
    if parser.names.kinds(name):
        raise Malformed(f"{name[:80]} has the wrong number of arguments for its kind")
    local = name.removeprefix("swrlb:")
    if local != name or (name.isalnum() and name[0].islower()):
        return _BUILT_INS + local
    if not name.startswith("<"):
        raise Malformed(f"{name[:80]} is used in a rule, and no frame says what it is")
    return name[1:-1]


def _arguments(parser: ExpressionParser) -> list[Any]:
    parser.expect("(")
    arguments = [] if parser.token == ")" else list(parser.listed(lambda: _argument(parser)))
    parser.expect(")")
    return arguments


def _argument(parser: ExpressionParser) -> ex.Node:
    if not parser.accept("?"):
        return parser.literal() if is_literal(parser.token) else parser.individual()
    if not parser.at_name():
        raise parser.expected("a variable's name")
    name = parser.advance()
    return rules.Variable(name[1:-1] if name.startswith("<") else VARIABLES + name)
