"""Class expressions as people type them, with labels for names."""

from collections.abc import Callable, Collection, Sequence
from functools import cache

from ontocarve.formats.grammar import Malformed
from ontocarve.formats.manchester.expressions import ExpressionParser, Named
from ontocarve.formats.manchester.keywords import SHORT_DATATYPES, TOKEN, built_in
from ontocarve.formats.names import expanded, unescaped
from ontocarve.formats.tokens import Tokens
from ontocarve.owl import expressions as ex
from ontocarve.owl.errors import InputError

Resolve = Callable[[str], Sequence[ex.Entity]]

_UNPREFIXED: dict[str, ex.Entity] = {"Thing": ex.THING, "Nothing": ex.NOTHING, **SHORT_DATATYPES}


def parse_class_expression(text: str, resolve: Resolve) -> ex.ClassExpression:
    """`resolve` is given each name without its quotes or angle brackets, and returns what it may mean.

    A name's place in the expression chooses among kinds. OWL's own names need no resolving.
    """
    try:
        parser = ExpressionParser(Tokens(TOKEN, [text]), _ResolvedNames(resolve))
        expression = parser.description()
        if parser.token:
            raise parser.expected("'and', 'or' or the end (put a label with spaces in 'single quotes')")
    except Malformed as fault:
        raise InputError(fault.code, f"The class expression cannot be read: {fault}.") from None
    return expression


class _ResolvedNames:
    def __init__(self, resolve: Resolve) -> None:
        self._resolve = cache(resolve)

    def kinds(self, token: str) -> Collection[type[ex.Entity]]:
        return {type(entity) for entity in self._meanings(token)}

    def entity(self, token: str, kind: type[Named]) -> Named:
        meanings, name = self._meanings(token), _unwrapped(token)
        fitting = {entity for entity in meanings if isinstance(entity, kind)}
        wanted = kind.kind.replace("_", " ")
        if not fitting:
            other = f"; it names one of kind {meanings[0].kind.replace('_', ' ')}" if meanings else ""
            raise InputError("unknown_term", f"No {wanted} is named {name!r}{other}.", term=name)
        if len(fitting) > 1:
            iris = sorted(entity.iri for entity in fitting)
            detail = f"More than one {wanted} is named {name!r}. Write one as <IRI>: {', '.join(iris)}."
            raise InputError("ambiguous_term", detail, term=name, candidates=iris)
        return fitting.pop()

    def _meanings(self, token: str) -> Sequence[ex.Entity]:
        name = _unwrapped(token)
        if entity := built_in(expanded(name, {}) or name):
            return [entity]
        return [*self._resolve(name)] or ([_UNPREFIXED[name]] if name in _UNPREFIXED else [])


def _unwrapped(token: str) -> str:
    if token.startswith("'") and (len(token) < 2 or not token.endswith("'")):
        raise Malformed(f"the quote before {token[1:80]!r} is not closed")
    return unescaped(token[1:-1]) if token.startswith(("'", "<")) else token
