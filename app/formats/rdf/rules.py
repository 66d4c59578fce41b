"""From the RDF form of SWRL to rules."""

from collections.abc import Container

from ontocarve.formats.rdf.expressions import Expressions
from ontocarve.formats.rdf.graph import Term
from ontocarve.formats.rdf.triple_usage import Unmappable
from ontocarve.formats.rdf.vocabulary import rdf, swrl
from ontocarve.owl import rules
from ontocarve.owl.axioms import DLSafeRule


class Rules:
    def __init__(self, expressions: Expressions, variables: Container[Term]) -> None:
        self._read = expressions
        self._variables = variables

    def rule(self, node: Term) -> DLSafeRule:
        fields = self._read.fields(node)
        body, head = (
            self._read.each(self._read.take(node, fields, part), self._atom) if part in fields else ()
            for part in (swrl.body, swrl.head)
        )
        return DLSafeRule(body, head)

    def _atom(self, node: Term) -> rules.Atom:
        read, fields = self._read, self._read.fields(node)

        def part(predicate: str) -> Term:
            return read.take(node, fields, predicate)

        def individual(predicate: str) -> rules.IndividualArgument:
            term = part(predicate)
            return self._variable(term) or read.individual(term)

        first, second = swrl.argument1, swrl.argument2
        match fields.get(rdf.type):
            case swrl.ClassAtom:
                return rules.ClassAtom(read.class_expression(part(swrl.classPredicate)), individual(first))
            case swrl.DataRangeAtom:
                return rules.DataRangeAtom(read.data_range(part(swrl.dataRange)), self._datum(part(first)))
            case swrl.IndividualPropertyAtom:
                role = read.object_property(part(swrl.propertyPredicate))
                return rules.ObjectPropertyAtom(role, individual(first), individual(second))
            case swrl.DatavaluedPropertyAtom:
                attribute = read.data_property(part(swrl.propertyPredicate))
                return rules.DataPropertyAtom(attribute, individual(first), self._datum(part(second)))
            case swrl.SameIndividualAtom:
                return rules.SameIndividualAtom(individual(first), individual(second))
            case swrl.DifferentIndividualsAtom:
                return rules.DifferentIndividualsAtom(individual(first), individual(second))
            case swrl.BuiltinAtom if isinstance(built_in := part(swrl.builtin), str):
                return rules.BuiltInAtom(built_in, read.each(part(swrl.arguments), self._datum))
        raise Unmappable

    def _variable(self, term: Term) -> rules.Variable | None:
        if term not in self._variables:
            return None
        return rules.Variable(term if isinstance(term, str) else f"urn:swrl:var#blank{term}")

    def _datum(self, term: Term) -> rules.DataArgument:
        # Only a variable can be an IRI here, typed as one or not.
        if isinstance(term, str):
            return rules.Variable(term)
        return self._variable(term) or self._read.literal(term)
