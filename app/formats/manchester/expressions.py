"""A recursive-descent parser of class expressions and data ranges, for files and for typed queries."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from msgspec.structs import astuple

from ontocarve.formats.grammar import Malformed, cardinality, too_deep
from ontocarve.formats.manchester.keywords import BARE_LITERAL, FACETS, OPERATORS, RESTRICTIONS
from ontocarve.formats.names import unescaped
from ontocarve.formats.tokens import Tokens
from ontocarve.owl import expressions as ex
from ontocarve.owl.vocabulary import XSD

END = ""
_NOT_NAMES = frozenset('()[]{},>"^@=?')
# A bracket adds up to two levels: (A or B and C).
_SURELY_SHALLOW = ex.MAX_NESTING // 2 - 1
_LEAVES = (ex.Entity, ex.Literal, ex.AnonymousIndividual, ex.Facet)

T = TypeVar("T")
Named = TypeVar("Named", bound=ex.Entity)


class Names(Protocol):
    def kinds(self, token: str) -> Collection[type[ex.Entity]]:
        """The kinds of entity that the name is known to have. May be empty."""

    def entity(self, token: str, kind: type[Named]) -> Named:
        """The entity that the name means where only this kind can stand."""


class ExpressionParser:
    def __init__(self, tokens: Tokens, names: Names) -> None:
        self._tokens = tokens
        self._stream = iter(tokens)
        self._depth = self._deepest = 0
        self.names = names
        self.token = next(self._stream, END)
        self.ahead = next(self._stream, END)

    @contextmanager
    def located(self) -> Iterator[None]:
        """Gives a fault the line of the current token."""
        try:
            yield
        except Malformed as fault:
            raise self._tokens.located(fault, back=1 if self.ahead else 0) from None

    def advance(self) -> str:
        token, self.token, self.ahead = self.token, self.ahead, next(self._stream, END)
        return token

    def accept(self, word: str) -> bool:
        found = OPERATORS.get(self.token, self.token) == word
        if found:
            self.advance()
        return found

    def expect(self, word: str) -> None:
        if not self.accept(word):
            raise self.expected(repr(word))

    def expected(self, what: str) -> Malformed:
        found = repr(self.token[:80]) if self.token else "the end of the text"
        return Malformed(f"expected {what}, and found {found}")

    def listed(self, item: Callable[[], T], separator: str = ",") -> tuple[T, ...]:
        items = [item()]
        while self.accept(separator):
            items.append(item())
        return tuple(items)

    def at_name(self) -> bool:
        """A word that ends in a colon is a keyword."""
        token = self.token
        return (
            bool(token) and token[0] not in _NOT_NAMES and token[-1] != ":" and token not in ("<", "<=", "->")
        )

    def entity(self, kind: type[Named]) -> Named:
        if not self.at_name():
            raise self.expected(
                f"the name of {'an' if kind.kind[0] in 'aoi' else 'a'} {kind.kind}".replace("_", " ")
            )
        entity = self.names.entity(self.token, kind)
        self.advance()
        return entity

    def individual(self) -> ex.Individual:
        if self.token.startswith("_:"):
            return ex.AnonymousIndividual(self.advance()[2:])
        return self.entity(ex.NamedIndividual)

    def object_property(self) -> ex.ObjectPropertyExpression:
        if not self.accept("inverse"):
            return self.entity(ex.ObjectProperty)
        bracketed = self.accept("(")
        property = self.entity(ex.ObjectProperty)
        if bracketed:
            self.expect(")")
        return ex.ObjectInverseOf(property)

    def literal(self) -> ex.Literal:
        if bare := BARE_LITERAL.fullmatch(self.token):
            self.advance()
            datatype = str(bare.lastgroup)
            return ex.Literal(bare[datatype], XSD + datatype)
        if not self.token.startswith('"'):
            raise self.expected("a literal")
        text = unescaped(self.advance()[1:-1])
        if self.accept("^^"):
            return ex.literal(text, self.entity(ex.Datatype).iri)
        return ex.literal(text, language=self.advance()[1:] if self.token.startswith("@") else None)

    def description(self) -> ex.ClassExpression:
        return self._shallow(self._boolean(self._class_primary, ex.ObjectIntersectionOf, ex.ObjectUnionOf))

    def data_range(self) -> ex.DataRange:
        return self._shallow(self._boolean(self._data_primary, ex.DataIntersectionOf, ex.DataUnionOf))

    def at_data_range(self) -> bool:
        """Whether a data range starts here, as far as two tokens tell."""
        token = self.ahead if self.token in ("(", "{", "not") else self.token
        if is_literal(token):
            return True
        kinds = self.names.kinds(token)
        return ex.Datatype in kinds and ex.Class not in kinds

    def _boolean(self, primary: Callable[[], Any], intersection: Any, union: Any) -> Any:
        alternatives = []
        while True:
            operands = [primary()]
            while self.accept("and") or self.accept("that"):
                operands.append(primary())
            alternatives.append(ex.junction(intersection, operands))
            if not self.accept("or"):
                return ex.junction(union, alternatives)

    def _class_primary(self) -> Any:
        operator = OPERATORS.get(self.token)
        restricts = OPERATORS.get(self.ahead) in RESTRICTIONS or OPERATORS.get(self.ahead) == "Self"
        if operator not in ("not", "inverse") and not restricts and self.at_name():
            return self.entity(ex.Class)
        with self._nested():
            if self.accept("("):
                inner = self._boolean(self._class_primary, ex.ObjectIntersectionOf, ex.ObjectUnionOf)
                self.expect(")")
                return inner
            if self.accept("{"):
                individuals = self.listed(self.individual)
                self.expect("}")
                return ex.ObjectOneOf(individuals)
            if self.accept("not"):
                return ex.ObjectComplementOf(self._class_primary())
            if not self.at_name():
                raise self.expected("a class expression")
            return self._restriction()

    def _restriction(self) -> Any:
        inverse = self.object_property() if OPERATORS.get(self.token) == "inverse" else None
        name = "" if inverse else self.advance()
        if self.accept("Self"):
            return ex.ObjectHasSelf(inverse or self.names.entity(name, ex.ObjectProperty))
        keyword = OPERATORS.get(self.token, "")
        if keyword not in RESTRICTIONS:
            raise self.expected("some, only, value, Self, min, max or exactly")
        self.advance()
        arguments: list[Any] = []
        if keyword in ("min", "max", "exactly"):
            arguments.append(cardinality(self.token))
            self.advance()
        kinds = (
            {ex.ObjectProperty}
            if inverse
            else {ex.ObjectProperty, ex.DataProperty}.intersection(self.names.kinds(name))
        )
        is_data = ex.DataProperty in kinds if len(kinds) == 1 else self.at_data_range()
        unqualified = bool(arguments) and not self._at_filler()
        arguments.append(
            inverse or self.names.entity(name, ex.DataProperty if is_data else ex.ObjectProperty)
        )
        if keyword == "value":
            arguments.append(self.literal() if is_data else self.individual())
        elif not unqualified:
            arguments.append(self._data_primary() if is_data else self._class_primary())
        return RESTRICTIONS[keyword][is_data](*arguments)

    def _at_filler(self) -> bool:
        return self.token in ("(", "{") or (
            self.at_name() and OPERATORS.get(self.token) not in ("and", "or", "that")
        )

    def _data_primary(self) -> Any:
        if self.at_name() and OPERATORS.get(self.token) != "not" and self.ahead != "[":
            return self.entity(ex.Datatype)
        with self._nested():
            if self.accept("("):
                inner = self._boolean(self._data_primary, ex.DataIntersectionOf, ex.DataUnionOf)
                self.expect(")")
                return inner
            if self.accept("{"):
                literals = self.listed(self.literal)
                self.expect("}")
                return ex.DataOneOf(literals)
            if self.accept("not"):
                return ex.DataComplementOf(self._data_primary())
            datatype = self.entity(ex.Datatype)
            self.expect("[")
            facets = self.listed(lambda: self._facet(datatype))
            self.expect("]")
            return ex.DatatypeRestriction(datatype, facets)

    def _facet(self, datatype: ex.Datatype) -> ex.Facet:
        if self.token not in FACETS:
            raise self.expected(f"a facet ({', '.join(FACETS)})")
        iri = FACETS[self.advance()]
        bare = not self.token.startswith('"')
        value = self.literal()
        # No decimal is a float or a double in OWL, so `xsd:double[> 1.5]` can only mean a double.
        if bare and datatype.iri in (XSD + "float", XSD + "double"):
            value = ex.Literal(value.text, datatype.iri)
        return ex.Facet(iri, value)

    @contextmanager
    def _nested(self) -> Iterator[None]:
        self._depth += 1
        self._deepest = max(self._deepest, self._depth)
        # A level may be both an operator and the bracket around it. `_shallow` applies the exact limit.
        if self._depth > 2 * ex.MAX_NESTING:
            raise too_deep()
        yield
        self._depth -= 1

    def _shallow(self, expression: T) -> T:
        if self._deepest >= _SURELY_SHALLOW and _height(expression) > ex.MAX_NESTING:
            raise too_deep()
        self._deepest = 0
        return expression


def is_literal(token: str) -> bool:
    return token.startswith('"') or bool(BARE_LITERAL.fullmatch(token))


def _height(expression: object) -> int:
    height, level = 0, [expression]
    while level := [node for node in level if isinstance(node, ex.Node) and not isinstance(node, _LEAVES)]:
        fields = [field for node in level for field in astuple(node)]
        level = [item for field in fields for item in (field if isinstance(field, tuple) else (field,))]
        height += 1
    return height
