"""A shift-reduce parser: an opening bracket starts a list of arguments, and its partner makes the node."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any, BinaryIO

from ontocarve.formats.context import Context
from ontocarve.formats.grammar import Constructor, Malformed, cardinality, constructors, describe, too_deep
from ontocarve.formats.names import declared_iri, unescaped
from ontocarve.formats.tokens import STRING_OR_COMMENT, Tokens, text_blocks
from ontocarve.owl.axioms import Annotation, Axiom
from ontocarve.owl.expressions import MAX_NESTING, AnonymousIndividual, Facet, Literal, Node, as_set, literal
from ontocarve.owl.ontology import Ontology

_TOKEN = re.compile(rf"""[A-Za-z]++\(|\)|<[^<>\n]*+>|{STRING_OR_COMMENT}|\^\^|[^\s()<>"=^]++|\S""", re.DOTALL)
_MAX_DEPTH = MAX_NESTING + 2  # The ontology and the axiom stand outside the expressions.


def read(stream: BinaryIO, context: Context) -> Ontology:
    return _Parser().parse(text_blocks(stream, context.progress))


def parse(text: str) -> Ontology:
    return _Parser().parse([text])


class _Import(Node, frozen=True):
    iri: str


class _Parser:
    def __init__(self) -> None:
        self._prefixes: dict[str, str] = {}
        self._names: dict[str, Any] = {}
        table = constructors()
        self._restriction, self._facet = table["DatatypeRestriction"], table.pop("Facet")
        table |= {
            **dict.fromkeys(("", "Body", "Head"), tuple),
            "DatatypeRestriction": self._datatype_restriction,
            "Import": self._import,
            "Ontology": self._ontology,
            "Prefix": self._prefix,
        }
        self._openers = {f"{name}(": constructor for name, constructor in table.items()}
        self._open: list[tuple[Constructor, list[Any]]] = []

    def parse(self, blocks: Iterable[str]) -> Ontology:
        tokens = Tokens(_TOKEN, blocks)
        try:
            match self._reduce(iter(tokens)):
                case [Ontology() as ontology]:
                    return ontology
            raise Malformed("a document is its Prefix(...) lines, then one Ontology(...)")
        except Malformed as fault:
            raise tokens.located(fault) from None

    def _reduce(self, tokens: Iterator[str]) -> list[Any]:
        names, openers, open_ = self._names, self._openers, self._open
        arguments: list[Any] = []
        for token in tokens:
            if token in names:
                arguments.append(names[token])
            elif token == ")":
                if not open_:
                    raise Malformed("this ')' closes nothing")
                constructor, outer = open_.pop()
                node = constructor(arguments)
                arguments = outer
                if len(open_) == 1 and not isinstance(node, Axiom | Annotation | _Import):
                    raise Malformed(f"{describe(node)} stands where an axiom should")
                if node is not None:
                    arguments.append(node)
            elif token in openers or (token := self._shift(token, tokens, arguments)):
                if len(open_) >= _MAX_DEPTH:
                    raise too_deep()
                open_.append((openers[token], arguments))
                arguments = []
                if token == "Prefix(":
                    arguments += (_following(tokens), _following(tokens))
        if open_:
            raise Malformed("the file ends before its brackets are closed")
        return arguments

    def _shift(self, token: str, tokens: Iterator[str], arguments: list[Any]) -> str:
        """Adds a token's value to the arguments. Returns the opener if the token starts one."""
        match token[0]:
            case '"':
                arguments.append(Literal(unescaped(token[1:-1])))
            case "@" | "^" if arguments and type(arguments[-1]) is Literal:
                text = arguments[-1].text
                if token == "^^":
                    arguments[-1] = literal(text, self._iri(_following(tokens)))
                elif token[1:]:
                    arguments[-1] = literal(text, language=token[1:])
                else:
                    raise Malformed(f"unexpected {token!r} after a string")
            case _ if token.isdigit():
                arguments.append(cardinality(token))
            case _ if token + "(" in self._openers and _following(tokens) == "(":
                return token + "("
            case _ if token.endswith("("):
                raise Malformed(f"{token[:-1][:80]} is not a keyword of OWL 2 functional syntax")
            case _:
                name = AnonymousIndividual(token[2:]) if token.startswith("_:") else self._iri(token)
                self._names[token] = name
                arguments.append(name)
        return ""

    def _iri(self, token: str) -> str:
        if token[0] == "<" and token[-1] == ">":
            return token[1:-1]
        if ":" not in token:
            raise Malformed(f"unexpected {token[:80]!r}")
        return declared_iri(token, self._prefixes)

    def _prefix(self, arguments: list[Any]) -> None:
        match arguments:
            case [name, "=", str(namespace)] if name.endswith(":") and not self._open:
                self._prefixes[name[:-1]] = namespace
                self._names.clear()
            case _:
                raise Malformed("a prefix is declared as Prefix(name:=<namespace>), before Ontology(...)")

    def _datatype_restriction(self, arguments: list[Any]) -> Any:
        facets: list[Facet] = [self._facet(arguments[i : i + 2]) for i in range(1, len(arguments), 2)]
        return self._restriction(arguments[:1] + facets)

    def _import(self, arguments: list[Any]) -> _Import:
        match arguments:
            case [str(iri)]:
                return _Import(iri)
        raise Malformed("Import takes one IRI")

    def _ontology(self, arguments: list[Any]) -> Ontology:
        if self._open:
            raise Malformed("Ontology(...) stands inside other brackets")
        iris = list(takewhile(lambda value: type(value) is str, arguments[:2]))
        axioms, header = [], []
        for value in arguments[len(iris) :]:
            if isinstance(value, Axiom):
                axioms.append(value)
            elif isinstance(value, Annotation | _Import):
                header.append(value)
            else:
                raise Malformed(f"{describe(value)} stands where an axiom should")
        iri, version_iri, *_ = *iris, None, None
        return Ontology(
            iri=iri,
            version_iri=version_iri,
            imports=tuple(value.iri for value in header if isinstance(value, _Import)),
            annotations=as_set(value for value in header if isinstance(value, Annotation)),
            axioms=axioms,
            prefixes=self._prefixes,
        )


def _following(tokens: Iterator[str]) -> str:
    if token := next(tokens, None):
        return token
    raise Malformed("the file ends in the middle of an axiom")
