"""The constructors of the structural specification, which functional syntax and OWL/XML both spell out."""

from collections.abc import Callable
from functools import cache, partial
from operator import call
from typing import Any, get_args, get_origin

from msgspec.structs import astuple
from msgspec.structs import fields as struct_fields

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl import rules
from ontocarve.owl.code import NODE_TYPES
from ontocarve.owl.errors import InputError


class Malformed(Exception):
    """A fault in a file, raised where its line is not known."""

    def __init__(self, cause: str, code: str = "syntax_error") -> None:
        super().__init__(cause)
        self.code = code

    def at(self, line: int) -> InputError:
        stop = "" if str(self).endswith("?") else "."
        return InputError(self.code, f"Line {line}: {self}{stop}", line=line)


def not_utf8(error: UnicodeDecodeError) -> Malformed:
    if error.reason == "unexpected end of data":
        return Malformed("the file ends inside a character; it is cut short")
    return Malformed("the text is not UTF-8; save the file as UTF-8", "bad_encoding")


def too_deep() -> Malformed:
    return Malformed(f"expressions are nested more than {ex.MAX_NESTING} deep", "nesting_limit")


_SORTS: dict[object, tuple[str, type[ex.Entity] | None]] = {
    ex.Class: ("a class", ex.Class),
    ex.ClassExpression: ("a class expression", ex.Class),
    ex.ObjectProperty: ("an object property", ex.ObjectProperty),
    ex.ObjectPropertyExpression: ("an object property", ex.ObjectProperty),
    ex.ObjectPropertyExpression | ax.ObjectPropertyChain: ("a property or chain", ex.ObjectProperty),
    ex.DataProperty: ("a data property", ex.DataProperty),
    ex.AnnotationProperty: ("an annotation property", ex.AnnotationProperty),
    ex.Individual: ("an individual", ex.NamedIndividual),
    ex.Datatype: ("a datatype", ex.Datatype),
    ex.DataRange: ("a data range", ex.Datatype),
    ex.Literal: ("a literal", None),
    int: ("a non-negative integer", None),
    str: ("an IRI", None),
    ex.Facet: ("a facet with its value", None),
    ax.AnnotationSubject: ("an IRI or anonymous individual", None),
    ax.AnnotationValue: ("a literal, IRI or anonymous individual", None),
    ex.Entity: ("an entity such as Class(...)", None),
    rules.Atom: ("a rule atom", None),
    rules.IndividualArgument: ("an individual or variable", ex.NamedIndividual),
    rules.DataArgument: ("a literal or variable", None),
}
"""By a field's type: what a message calls it, and the entity type that a bare IRI gets there."""

# Real files have one operand where the grammar needs two. Adding this one, or repeating the first, keeps the
# meaning.
_SECOND_OPERANDS: dict[type, ex.Entity | None] = {
    **dict.fromkeys((ex.ObjectIntersectionOf, ex.ObjectUnionOf, ex.DataIntersectionOf, ex.DataUnionOf)),
    **dict.fromkeys((ax.EquivalentClasses, ax.EquivalentObjectProperties, ax.EquivalentDataProperties)),
    ax.SameIndividual: None,
    ax.DisjointClasses: ex.NOTHING,
    ax.DisjointUnion: ex.NOTHING,
    ax.DisjointObjectProperties: ex.BOTTOM_OBJECT_PROPERTY,
    ax.DisjointDataProperties: ex.BOTTOM_DATA_PROPERTY,
}

Constructor = Callable[[list[Any]], Any]


def constructors() -> dict[str, Constructor]:
    """For each constructor's name, a function that checks the arguments and makes the node."""
    named = {entity_type: cache(entity_type) for entity_type in ex.ENTITY_TYPES}
    compound = (each for each in NODE_TYPES if each not in (ex.Literal, ex.AnonymousIndividual))
    return {each.__name__: _constructor(each, named) for each in (*ex.ENTITY_TYPES, *compound)}


def arguments_of(node: ex.Node) -> tuple[Any, ...]:
    """A node's arguments as they are written, without its annotations."""
    fields = astuple(node)
    if isinstance(node, ax.Annotated):
        fields = fields[:-1]
    if type(operands := fields[-1]) is tuple:
        if len(operands) == 1 and type(node) in _SECOND_OPERANDS:
            operands += (_SECOND_OPERANDS[type(node)] or operands[0],)
        return fields[:-1] + operands
    if type(fields[0]) is int and fields[-1] in (ex.THING, ex.TOP_DATATYPE):
        return fields[:-1]
    return fields


def lacks_an_operand(axiom: ax.Axiom) -> bool:
    """DifferentIndividuals of one individual says nothing, and any second operand would change that."""
    return type(axiom) is ax.DifferentIndividuals and len(axiom.operands) < 2


def cardinality(digits: str) -> int:
    # Python refuses to convert integers of thousands of digits.
    if not (digits.isascii() and digits.isdigit() and len(digits) < 100):
        raise Malformed(f"{digits[:40]!r} is not a cardinality")
    return int(digits)


def describe(value: object) -> str:
    """A misplaced argument, for a message."""
    if isinstance(value, str):
        return f"<{value[:200]}>"
    if isinstance(value, ex.Node):
        return type(value).__name__
    return f"the number {value}" if isinstance(value, int) else "a bracketed list"


@cache
def _parameters(node_type: type[ex.Node]) -> list[Any]:
    """The types of a constructor's arguments, which are those of the node's fields."""
    if node_type is ax.InverseObjectProperties:
        return [ex.ObjectPropertyExpression] * 2
    return [field.type for field in struct_fields(node_type) if field.name != "annotations"]


def _constructor(node_type: Any, named: dict[Any, Any]) -> Constructor:
    name, parameters = node_type.__name__, _parameters(node_type)
    checks, arity = [_check(name, each, named) for each in parameters], len(parameters)
    annotated = issubclass(node_type, ax.Annotated)
    # A tuple takes all the remaining arguments, except in a key or a rule, where it has its own brackets.
    variadic = get_origin(parameters[-1]) is tuple and node_type not in (ax.HasKey, ax.DLSafeRule)
    # A cardinality needs no filler, and a built-in no argument.
    fewest = arity - issubclass(node_type, ex.ObjectCardinality | ex.DataCardinality | rules.BuiltInAtom)
    make = {**named, ax.InverseObjectProperties: _inverses, ax.DisjointClasses: _disjoint}.get(
        node_type, node_type
    )

    def construct(arguments: list[Any]) -> Any:
        build = make
        if annotated and arguments and type(arguments[0]) is ax.Annotation:
            count = 1
            while count < len(arguments) and type(arguments[count]) is ax.Annotation:
                count += 1
            build, arguments = partial(make, annotations=tuple(arguments[:count])), arguments[count:]
        if len(arguments) < fewest or (len(arguments) > arity and not variadic):
            wanted = f"at least {fewest}" if variadic else arity
            raise Malformed(f"{name} has {len(arguments)} arguments and takes {wanted}")
        if variadic:
            arguments[arity - 1 :] = [tuple(arguments[arity - 1 :])]
        return build(*map(call, checks, arguments))

    return construct


def _inverses(
    *operands: ex.ObjectPropertyExpression, annotations: tuple[ax.Annotation, ...] = ()
) -> ax.Axiom:
    return ax.InverseObjectProperties(operands, annotations=annotations)


def _disjoint(
    operands: tuple[ex.ClassExpression, ...], annotations: tuple[ax.Annotation, ...] = ()
) -> ax.Axiom:
    """OWL API has written a class that is disjoint with itself as one operand, and reads it back so."""
    return ax.DisjointClasses(operands * 2 if len(operands) == 1 else operands, annotations=annotations)


def _check(constructor: str, parameter: Any, named: dict[Any, Any]) -> Callable[[Any], Any]:
    sort = get_args(parameter)[0] if get_origin(parameter) is tuple else parameter
    types = frozenset(ex.ENTITY_TYPES if sort is ex.Entity else get_args(sort) or (sort,))
    description, entity_type = _SORTS[sort]
    from_iri = named.get(entity_type)

    def one(value: Any) -> Any:
        if type(value) in types:
            return value
        if from_iri and type(value) is str:
            return from_iri(value)
        raise Malformed(f"{constructor} needs {description} where it has {describe(value)}")

    def each(values: Any) -> tuple[Any, ...]:
        if type(values) is not tuple:
            raise Malformed(f"{constructor} needs a bracketed list where it has {describe(values)}")
        return tuple(map(one, values))

    return one if parameter is sort else each
