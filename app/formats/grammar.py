"""The constructors of the structural specification, which functional syntax and OWL/XML both spell out."""

from collections.abc import Callable
from functools import cache, partial
from operator import call
from typing import Any, NamedTuple, get_args

from msgspec.structs import astuple

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl import rules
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


class Sort(NamedTuple):
    """The types that an argument may have, and the entity type that a bare IRI gets there."""

    description: str
    types: frozenset[type]
    named: Callable[[str], Any] | None = None


def _sort(description: str, union: Any, named: Callable[[str], Any] | None = None) -> Sort:
    return Sort(description, frozenset(get_args(union) or (union,)), named)


CLASS = _sort("a class", ex.Class, ex.Class)
CONCEPT = _sort("a class expression", ex.ClassExpression, ex.Class)
NAMED_ROLE = _sort("an object property", ex.ObjectProperty, ex.ObjectProperty)
ROLE = _sort("an object property", ex.ObjectPropertyExpression, ex.ObjectProperty)
SUB_ROLE = _sort(
    "a property or chain", ex.ObjectPropertyExpression | ax.ObjectPropertyChain, ex.ObjectProperty
)
DATA_ROLE = _sort("a data property", ex.DataProperty, ex.DataProperty)
ANNOTATION_PROPERTY = _sort("an annotation property", ex.AnnotationProperty, ex.AnnotationProperty)
INDIVIDUAL = _sort("an individual", ex.Individual, ex.NamedIndividual)
DATATYPE = _sort("a datatype", ex.Datatype, ex.Datatype)
RANGE = _sort("a data range", ex.DataRange, ex.Datatype)
LITERAL = _sort("a literal", ex.Literal)
NUMBER = _sort("a non-negative integer", int)
IRI = _sort("an IRI", str)
FACET = _sort("a facet with its value", ex.Facet)
SUBJECT = _sort("an IRI or anonymous individual", ax.AnnotationSubject)
VALUE = _sort("a literal, IRI or anonymous individual", ax.AnnotationValue)
ENTITY = Sort("an entity such as Class(...)", frozenset(ex.ENTITY_TYPES))
ATOM = _sort("a rule atom", rules.Atom)
INDIVIDUAL_ARGUMENT = _sort("an individual or variable", rules.IndividualArgument, ex.NamedIndividual)
DATA_ARGUMENT = _sort("a literal or variable", rules.DataArgument)


class Many(NamedTuple):
    """All the remaining arguments."""

    sort: Sort
    least: int = 1


class Group(NamedTuple):
    """Arguments in brackets of their own: a key's properties, or a rule's body or head."""

    sort: Sort


Shape = tuple[Sort | Many | Group, ...]

SHAPES: dict[type[ex.Node], Shape] = {
    **dict.fromkeys((*ex.ENTITY_TYPES, rules.Variable), (IRI,)),
    ex.ObjectInverseOf: (NAMED_ROLE,),
    ax.ObjectPropertyChain: (Many(ROLE),),
    **dict.fromkeys((ex.DataIntersectionOf, ex.DataUnionOf), (Many(RANGE),)),
    ex.DataComplementOf: (RANGE,),
    ex.DataOneOf: (Many(LITERAL),),
    ex.Facet: (IRI, LITERAL),
    ex.DatatypeRestriction: (DATATYPE, Many(FACET)),
    **dict.fromkeys((ex.ObjectIntersectionOf, ex.ObjectUnionOf), (Many(CONCEPT),)),
    ex.ObjectComplementOf: (CONCEPT,),
    ex.ObjectOneOf: (Many(INDIVIDUAL),),
    **dict.fromkeys((ex.ObjectSomeValuesFrom, ex.ObjectAllValuesFrom), (ROLE, CONCEPT)),
    ex.ObjectHasValue: (ROLE, INDIVIDUAL),
    ex.ObjectHasSelf: (ROLE,),
    **dict.fromkeys(ex.ObjectCardinality.__subclasses__(), (NUMBER, ROLE, CONCEPT)),
    **dict.fromkeys((ex.DataSomeValuesFrom, ex.DataAllValuesFrom), (DATA_ROLE, RANGE)),
    ex.DataHasValue: (DATA_ROLE, LITERAL),
    **dict.fromkeys(ex.DataCardinality.__subclasses__(), (NUMBER, DATA_ROLE, RANGE)),
    ax.Annotation: (ANNOTATION_PROPERTY, VALUE),
    ax.Declaration: (ENTITY,),
    ax.SubClassOf: (CONCEPT, CONCEPT),
    **dict.fromkeys((ax.EquivalentClasses, ax.DisjointClasses), (Many(CONCEPT),)),
    ax.DisjointUnion: (CLASS, Many(CONCEPT)),
    ax.SubObjectPropertyOf: (SUB_ROLE, ROLE),
    **dict.fromkeys((ax.EquivalentObjectProperties, ax.DisjointObjectProperties), (Many(ROLE),)),
    ax.InverseObjectProperties: (ROLE, ROLE),
    **dict.fromkeys((ax.ObjectPropertyDomain, ax.ObjectPropertyRange), (ROLE, CONCEPT)),
    **dict.fromkeys(ax.ObjectPropertyCharacteristic.__subclasses__(), (ROLE,)),
    ax.SubDataPropertyOf: (DATA_ROLE, DATA_ROLE),
    **dict.fromkeys((ax.EquivalentDataProperties, ax.DisjointDataProperties), (Many(DATA_ROLE),)),
    ax.DataPropertyDomain: (DATA_ROLE, CONCEPT),
    ax.DataPropertyRange: (DATA_ROLE, RANGE),
    ax.FunctionalDataProperty: (DATA_ROLE,),
    ax.DatatypeDefinition: (DATATYPE, RANGE),
    ax.HasKey: (CONCEPT, Group(ROLE), Group(DATA_ROLE)),
    **dict.fromkeys((ax.SameIndividual, ax.DifferentIndividuals), (Many(INDIVIDUAL),)),
    ax.ClassAssertion: (CONCEPT, INDIVIDUAL),
    ax.ObjectPropertyAssertion: (ROLE, INDIVIDUAL, INDIVIDUAL),
    ax.NegativeObjectPropertyAssertion: (ROLE, INDIVIDUAL, INDIVIDUAL),
    ax.DataPropertyAssertion: (DATA_ROLE, INDIVIDUAL, LITERAL),
    ax.NegativeDataPropertyAssertion: (DATA_ROLE, INDIVIDUAL, LITERAL),
    ax.AnnotationAssertion: (ANNOTATION_PROPERTY, SUBJECT, VALUE),
    ax.SubAnnotationPropertyOf: (ANNOTATION_PROPERTY, ANNOTATION_PROPERTY),
    **dict.fromkeys((ax.AnnotationPropertyDomain, ax.AnnotationPropertyRange), (ANNOTATION_PROPERTY, IRI)),
    ax.DLSafeRule: (Group(ATOM), Group(ATOM)),
    rules.ClassAtom: (CONCEPT, INDIVIDUAL_ARGUMENT),
    rules.DataRangeAtom: (RANGE, DATA_ARGUMENT),
    rules.ObjectPropertyAtom: (ROLE, INDIVIDUAL_ARGUMENT, INDIVIDUAL_ARGUMENT),
    rules.DataPropertyAtom: (DATA_ROLE, INDIVIDUAL_ARGUMENT, DATA_ARGUMENT),
    rules.BuiltInAtom: (IRI, Many(DATA_ARGUMENT, least=0)),
    rules.SameIndividualAtom: (INDIVIDUAL_ARGUMENT, INDIVIDUAL_ARGUMENT),
    rules.DifferentIndividualsAtom: (INDIVIDUAL_ARGUMENT, INDIVIDUAL_ARGUMENT),
}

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
    return {node_type.__name__: _constructor(node_type, shape, named) for node_type, shape in SHAPES.items()}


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


def _constructor(node_type: Any, shape: Shape, named: dict[Any, Any]) -> Constructor:
    name, arity, last = node_type.__name__, len(shape), shape[-1]
    checks = [_check(name, part, named) for part in shape]
    annotated = issubclass(node_type, ax.Annotated)
    fewest = arity - issubclass(node_type, ex.ObjectCardinality | ex.DataCardinality)
    if isinstance(last, Many):
        fewest += last.least - 1
    make = {**named, ax.InverseObjectProperties: _inverses, ax.DisjointClasses: _disjoint}.get(
        node_type, node_type
    )
    variadic = isinstance(last, Many)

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


def _check(constructor: str, part: Sort | Many | Group, named: dict[Any, Any]) -> Callable[[Any], Any]:
    sort = part if isinstance(part, Sort) else part.sort
    types, from_iri = sort.types, named.get(sort.named)

    def one(value: Any) -> Any:
        if type(value) in types:
            return value
        if from_iri and type(value) is str:
            return from_iri(value)
        raise Malformed(f"{constructor} needs {sort.description} where it has {describe(value)}")

    def each(values: Any) -> tuple[Any, ...]:
        if type(values) is not tuple:
            raise Malformed(f"{constructor} needs a bracketed list where it has {describe(values)}")
        return tuple(map(one, values))

    return one if part is sort else each
