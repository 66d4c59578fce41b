"""An ontology and a fragment, with the same methods in this process and on a service."""

import os
import warnings
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO, ClassVar, Concatenate, ParamSpec, TypeVar, cast

from pydantic import ConfigDict

from ontocarve import operations as ops
from ontocarve.library.files import format_of, replacing
from ontocarve.library.methods import Backend, Method
from ontocarve.operations import fragments
from ontocarve.operations.operation import Operation
from ontocarve.operations.parsed import Parsed
from ontocarve.operations.requests import Fields
from ontocarve.operations.results import Result, SkippedLine, WithWarnings
from ontocarve.owl.errors import OntocarveWarning

P = ParamSpec("P")
R = TypeVar("R")

_MOST_NOTICES = 20


def _carves(find: Callable[[], Operation[P, Any]]) -> "Method[P, Fragment]":
    return Method(find)


def _on(find: Callable[[], Operation[P, R]]) -> Method[Concatenate[str | Result, P], R]:
    """A method whose first argument is a term set, a committee or the like, or its id."""
    return cast(Any, Method(find))


class _Document(Result):
    model_config = ConfigDict(ignored_types=(Method,))

    id: str
    _backend: Backend

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Writes a file in the format of its suffix, which may end in `.gz`. No half file is ever seen.

        Axioms that the format cannot hold go to `PATH.left-out.ofn`, with a warning.

        >>> football.save("football.owl")
        """
        path, rest = Path(path), Path(f"{path}.left-out.ofn")
        format = format_of(path, format)
        with replacing(path) as out:
            count = self.write(out, format)
        if count and path.is_file():
            with replacing(rest) as out:
                self.write(out, format, left_out=True)
        _warn_of_loss(format, count, f"They are in {rest}." if path.is_file() else "")

    def text(self, format: str = "ofn") -> str:
        """The whole document. It warns if the format cannot hold every axiom.

        >>> "SubClassOf(" in football.text()
        True
        """
        out = BytesIO()
        _warn_of_loss(format, self.write(out, format), "`write(..., left_out=True)` gives them.")
        return out.getvalue().decode()

    def write(self, out: BinaryIO, format: str = "ofn", *, left_out: bool = False) -> int:
        """Counts the axioms that the format cannot hold. `left_out` writes those, in functional syntax.

        >>> import io
        >>> football.write(io.BytesIO(), "ttl")
        0
        """
        fragment = self.id if isinstance(self, Fragment) else None
        return self._backend.write(fragment, format_of(None, format), out, left_out)

    def _call(self, operation: Operation[..., Any], id: str, request: Fields) -> Any:
        is_fragment = operation.result is fragments.Fragment
        result = self._backend.call(operation, id, request, Fragment if is_fragment else operation.result)
        if is_fragment:
            result._backend, result._origin = self._backend, self
            weakref.finalize(result, self._backend.release, result.id)
        for text in _notices(result) if isinstance(result, WithWarnings) else ():
            warnings.warn(text, OntocarveWarning, 3)
        return result


class Fragment(_Document, fragments.Fragment):
    """A part of an ontology: its `counts`, its `signature`, and the `guarantee` of what it preserves."""

    _origin: _Document
    """What it was made from. This keeps a fragment alive while its re-run may be compared with it."""

    axioms = Method(lambda: ops.browsing.list_fragment_axioms)
    hierarchy = Method(lambda: ops.browsing.browse_fragment_hierarchy)
    why = Method(lambda: ops.browsing.explain_fragment)
    contributions = Method(lambda: ops.browsing.list_fragment_contributions)
    sources = Method(lambda: ops.interpolants.list_axiom_sources)
    measure = Method(lambda: ops.comparison.measure_fragment)
    changes = Method(lambda: ops.comparison.compare_fragments)
    rerun = _carves(lambda: ops.comparison.rerun_fragment)
    verify = Method(lambda: ops.verification.verify_fragment)
    quiz = Method(lambda: ops.quizzes.create_quiz)

    def to_owlready(self, world: Any = None) -> Any:
        """As an owlready2 ontology, by default in a new world. It has no imports, so nothing is fetched.

        >>> football.to_owlready().search_one(label="football").name
        'Football'
        """
        from owlready2 import World

        # Owlready2 takes the ontology's own IRI from the file.
        ontology = (world or World()).get_ontology(f"urn:ontocarve:{self.id}#")
        return ontology.load(fileobj=BytesIO(self.text("nt").encode()), format="ntriples")


class Ontology(_Document, Parsed):
    """What `load` and `connect(url).ontology(name)` give. A method's keywords are its route's fields.

    Where a request takes a term, a `Term` will do, and where it takes an id, the result that has that id.
    A list of terms may be or hold the `Path` of a term file, or a `TermFile`.
    """

    model_config = ConfigDict(extra="allow")
    kind: ClassVar[str] = "ontology"

    name: str | None
    sha256: str

    search = Method(lambda: ops.search.search_terms)
    get_term = Method(lambda: ops.term.get_term)
    roots = Method(lambda: ops.term.list_roots)
    resolve = Method(lambda: ops.resolving.resolve_terms)
    query = Method(lambda: ops.queries.query)
    explain = Method(lambda: ops.queries.explain_entailment)

    rank = Method(lambda: ops.ranking.rank_terms)
    signature = Method(lambda: ops.ranking.extend_signature)
    next_seeds = Method(lambda: ops.ranking.suggest_seeds)
    map = Method(lambda: ops.ranking.map_terms)
    embed = Method(lambda: ops.embeddings.create_embedding)
    export_embedding = _on(lambda: ops.embeddings.download_embedding)
    evaluate = Method(lambda: ops.evaluations.create_evaluation)
    evaluated_sets = _on(lambda: ops.evaluations.list_evaluated_sets)

    carve = _carves(lambda: ops.subontologies.create_subontology)
    module = _carves(lambda: ops.modules.create_module)
    sizes = Method(lambda: ops.sizes.preview_sizes)
    module_size = Method(lambda: ops.modules.measure_module)
    interpolant = _carves(lambda: ops.interpolants.create_interpolant)
    difference = Method(lambda: ops.verification.find_difference)

    term_sets = Method(lambda: ops.term_sets.list_ontology_term_sets)
    term_set = _on(lambda: ops.term_sets.get_term_set)
    create_term_set = Method(lambda: ops.term_sets.create_term_set)
    create_term_sets = Method(lambda: ops.term_sets.create_term_sets)
    edit_term_set = _on(lambda: ops.term_sets.edit_term_set)
    delete_term_set = _on(lambda: ops.term_sets.delete_term_set)
    export_term_set = _on(lambda: ops.set_exports.download_term_set)
    review_sheet = _on(lambda: ops.reviews.download_review_sheet)
    apply_review = _on(lambda: ops.reviews.apply_review)
    carry_term_set = _on(lambda: ops.releases.carry_term_set)
    accept_carry = _on(lambda: ops.releases.accept_carry)
    subsets = Method(lambda: ops.set_imports.list_subsets)
    import_subsets = Method(lambda: ops.set_imports.import_subsets)
    import_refsets = Method(lambda: ops.set_imports.import_refsets)
    import_annotations = Method(lambda: ops.set_search.import_annotations)
    search_term_sets = Method(lambda: ops.set_search.search_term_sets)

    similarity = Method(lambda: ops.similarity.measure_similarity)
    committee = Method(lambda: ops.committees.create_committee)
    memberships = _on(lambda: ops.committees.list_memberships)
    distance = Method(lambda: ops.distances.measure_distance)
    distance_matrix = Method(lambda: ops.distances.distance_matrix)
    medoid = Method(lambda: ops.distances.find_medoid)
    neighbors = Method(lambda: ops.distances.find_neighbors)
    matchmaking = Method(lambda: ops.distances.match_individuals)
    suggestions = Method(lambda: ops.induction.suggest_memberships)
    clusters = Method(lambda: ops.induction.find_clusters)
    novelty = Method(lambda: ops.induction.find_novelty)
    drift = Method(lambda: ops.alignment.measure_drift)
    matches = Method(lambda: ops.alignment.match_ontologies)

    def _warn_of_reading(self, is_new: bool = True) -> None:
        for warning in self.warnings:
            if is_new or warning.suggests_damage:
                warnings.warn(str(warning), OntocarveWarning, 3)


def _notices(result: WithWarnings) -> Iterator[str]:
    """A result's warnings, and its skipped lines by file and reason."""
    yield from result.warnings[:_MOST_NOTICES]
    if rest := len(result.warnings[_MOST_NOTICES:]):
        yield f"The result has {rest:,} more `warnings`."
    groups: defaultdict[tuple[str | None, str], list[SkippedLine]] = defaultdict(list)
    for line in result.skipped:
        groups[line.file, line.reason].append(line)
    for (file, reason), lines in groups.items():
        numbers = ", ".join(str(each.line) for each in lines[:_MOST_NOTICES])
        numbers += ", …" * (len(lines) > _MOST_NOTICES)
        which = f"lines {numbers}" if lines[1:] else f'line {numbers}, "{lines[0].text}"'
        yield f"{file or 'A term file'}: skipped {which} ({reason.rstrip('.')})."


def _warn_of_loss(format: str, count: int, where: str) -> None:
    if count:
        warnings.warn(f"{format} cannot hold {count:,} of the axioms. {where}".strip(), OntocarveWarning, 3)
