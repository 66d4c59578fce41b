"""Brings all of a project's imports up to date, or none."""

import gzip
import hashlib
import os
import re
import warnings
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import date
from io import BytesIO
from pathlib import Path
from typing import TypedDict, cast

import msgspec
import numpy as np

from ontocarve.extraction.foreign_terms import ForeignTerms, foreign_terms
from ontocarve.formats.imports import listed, missing_import_error
from ontocarve.formats.losses import WITHDRAWAL
from ontocarve.formats.term_file import TermReader
from ontocarve.library import cache
from ontocarve.library.files import format_of, replacing
from ontocarve.library.local import LocalOntology, opened
from ontocarve.library.ontology import Ontology
from ontocarve.library.project import DEFAULT_FILE, Import, read_project
from ontocarve.library.sources import combine, parse_all, parse_file
from ontocarve.operations.fragments import open_fragment
from ontocarve.operations.ontology import Subresource
from ontocarve.operations.parsed import AXIOMS_FILE
from ontocarve.operations.results import Deprecation, Result, Row, Term
from ontocarve.owl.errors import InputError, OntocarveWarning, naming
from ontocarve.owl.expressions import ENTITY_TYPES, AnnotationProperty
from ontocarve.owl.progress import Watch, unwatched
from ontocarve.owl.stored import KIND_CODES, StoredOntology
from ontocarve.owl.terms import Terms
from ontocarve.store.files import sha256_of

_DATE = "{date}"


class RefreshedImport(Row):
    output: str
    changed: bool
    """Whether its file was replaced or, in a check, would be."""
    guarantee: str
    preserves: str
    new: list[Term]
    gone: list[Term]
    obsolete: list[Deprecation]
    merged: list[Deprecation]


class Refreshed(Result):
    imports: list[RefreshedImport]
    unresolved: list[str]
    """The terms that `force` skipped."""

    @property
    def changed(self) -> list[str]:
        return [each.output for each in self.imports if each.changed]


class _Request(TypedDict):
    """The fields that a module and a subontology share."""

    terms: list[str]
    force: bool
    annotation_properties: list[str] | None
    languages: list[str] | None
    annotate_with_source: bool
    cite_sources: bool
    output_iri: str | None
    version_iri: str | None


class _Summary(msgspec.Struct, frozen=True):
    """A summary of an output file, cached by its hash so that an old output need not be parsed."""

    version_iri: str | None
    terms: dict[str, tuple[str, str | None]]
    """By IRI, the kind and the label."""
    deprecated: list[str]
    made_from: str = ""
    guarantee: tuple[str, str] = ("", "")
    unresolved: list[str] = []


@dataclass(frozen=True)
class _Outcome:
    content: bytes | None
    """None if the file is up to date."""
    before: _Summary
    after: _Summary


def refresh(
    project: str | os.PathLike[str] = DEFAULT_FILE,
    *,
    check: bool = False,
    force: bool = False,
    catalog: str | os.PathLike[str] | None = None,
    progress: Watch = unwatched,
) -> Refreshed:
    """Rewrites the stale imports that a project file lists. With `check`, it only says which they are.

    A term that no mirror has is an error unless `force` is set. After any error, every old file stays.
    """
    folder, imports = Path(project).parent, read_project(Path(project))
    names = list(dict.fromkeys(mirror for each in imports for mirror in each.mirrors))
    mirrors = dict(zip(names, parse_all([folder / name for name in names], catalog, progress), strict=True))
    for name, mirror in mirrors.items():
        for warning in mirror.parsed.warnings:
            # Another mirror may be the import. If none is, that is an error below.
            if warning.suggests_damage or (mirror.is_new and warning.code != "missing_import"):
                warnings.warn(f"{name}: {warning}", OntocarveWarning, 2)
    sources, usage = [], dict[tuple[str, ...], ForeignTerms]()
    for each in imports:
        with naming(each.output):
            parts = [mirrors[name] for name in each.mirrors]
            source = opened(combine(parts, each.exclude, each.bases, progress), progress)
            if source.missing_imports:
                raise missing_import_error(source.missing_imports)
        sources.append(source)
        if each.terms_from not in usage:
            usage[each.terms_from] = foreign_terms(
                _edit_file(folder, name, progress) for name in each.terms_from
            )
    stored = [_backend(source).stored for source in sources]
    missing = sorted({iri for terms in usage.values() for iri in terms.missing_from(*stored)})
    if missing and not force:
        detail = (
            f"No mirror has these terms, which the edit file uses: {listed(missing)}. "
            "Add their mirror, or go on without them with `force`."
        )
        raise InputError("unresolved_terms", detail, terms=missing)

    outcomes = []
    for each, source in zip(imports, sources, strict=True):
        with naming(each.output):
            request = _request(folder, each, _backend(source).terms, usage[each.terms_from], force)
            outcomes.append(_outcome(folder / each.output, each, source, request, progress))
    if not check:
        _replace_all([folder / each.output for each in imports], outcomes)
    return Refreshed(
        imports=list(map(_report, imports, (_backend(source).terms for source in sources), outcomes)),
        unresolved=[*missing, *(term for outcome in outcomes for term in outcome.after.unresolved)],
    )


def _backend(source: Ontology) -> LocalOntology:
    return cast(LocalOntology, source._backend)


def _edit_file(folder: Path, name: str, progress: Watch) -> StoredOntology:
    with naming(name):
        return StoredOntology(parse_file(folder / name, name, None, progress).folder / AXIOMS_FILE)


def _request(folder: Path, wanted: Import, terms: Terms, usage: ForeignTerms, force: bool) -> _Request:
    named = list(wanted.terms)
    for name in wanted.term_files:
        with naming(name):
            reader = TermReader(terms)
            named += reader.read((folder / name).read_bytes(), force=force)
        skipped = (each for each in reader.skipped if each.reason not in ("comment", "header"))
        for doubt in (*reader.warnings, *(f'Skipped line {n}, "{text}": {why}' for n, text, why in skipped)):
            warnings.warn(f"{name}: {doubt}", OntocarveWarning, 3)
    excluded = terms.ontology.excluded
    named = [t for t in named if not any(map(excluded.equal_to, (t, *terms.prefixes.expansions(t))))]
    named += usage.in_source(terms.ontology)
    # One list of annotation properties serves every mirror, and few have them all.
    properties = wanted.annotation_properties and [
        name
        for name in wanted.annotation_properties
        if ":" not in name or terms.ontology.property_ids((name, *terms.prefixes.expansions(name)))
    ]
    return {
        "terms": named,
        "force": force or not named,
        "annotation_properties": properties,
        "languages": wanted.languages,
        "annotate_with_source": wanted.annotate_with_source,
        "cite_sources": True,
        "output_iri": wanted.iri and wanted.iri.replace("{output}", wanted.output),
        "version_iri": wanted.version_iri and wanted.version_iri.replace("{output}", wanted.output),
    }


def _outcome(path: Path, wanted: Import, source: Ontology, request: _Request, progress: Watch) -> _Outcome:
    format = format_of(path, wanted.format)
    made_from = hashlib.sha256(msgspec.json.encode([source.sha256, format, wanted, request])).hexdigest()
    before = _summary_of_file(path, progress)
    if before.made_from == made_from:
        return _Outcome(None, before, before)

    today, template = date.today().isoformat(), request["version_iri"] or ""
    dated = request.copy()
    dated["version_iri"] = template.replace(_DATE, today) or None
    with warnings.catch_warnings():
        # The report names these, whether or not the import has changed.
        warnings.filterwarnings("ignore", ".* was merged into ", OntocarveWarning)
        if wanted.method == "subontology":
            fragment = source.carve(**dated)
        else:
            fragment = source.module(
                type=wanted.method,
                individuals=wanted.individuals,
                intermediates=wanted.intermediates,
                **dated,
            )
    out = BytesIO()
    if fragment.write(out, format) and WITHDRAWAL.encode() in out.getvalue():
        raise InputError("inexact", f"{format} cannot hold all its logic. Choose another syntax.")
    after = msgspec.structs.replace(
        _summary(open_fragment(Subresource(_backend(source), "fragment", fragment.id)).stored),
        version_iri=dated["version_iri"],
        made_from=made_from,
        guarantee=(fragment.guarantee, fragment.preserves),
        unresolved=fragment.unresolved,
    )
    # A file that differs only in its date counts as unchanged.
    old = re.fullmatch(
        re.escape(template).replace(re.escape(_DATE), r"(\d{4}-\d\d-\d\d)"), before.version_iri or ""
    )
    old_date = old[1].encode() if old and old.groups() else today.encode()
    backdated = out.getvalue().replace(today.encode(), old_date)
    if path.is_file() and _content(path).replace(today.encode(), old_date) == backdated:
        after = msgspec.structs.replace(after, version_iri=before.version_iri)
        _remember(path, after)
        return _Outcome(None, after, after)
    return _Outcome(out.getvalue(), before, after)


def _content(path: Path) -> bytes:
    content = path.read_bytes()
    with suppress(OSError, EOFError):
        return gzip.decompress(content) if path.suffix.lower() == ".gz" else content
    return b""


def _replace_all(paths: list[Path], outcomes: list[_Outcome]) -> None:
    """Every draft is on disk before the first one takes its place."""
    stale = [(path, each) for path, each in zip(paths, outcomes, strict=True) if each.content is not None]
    with ExitStack() as drafts:
        for path, outcome in stale:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f".ontocarve-{os.getpid()}-{path.name}")
            drafts.callback(draft.unlink, missing_ok=True)
            with replacing(draft) as out:
                out.write(outcome.content or b"")
        for path, _ in stale:
            path.with_name(f".ontocarve-{os.getpid()}-{path.name}").replace(path)
    for path, outcome in stale:
        _remember(path, outcome.after)


def _summary(stored: StoredOntology) -> _Summary:
    ids = np.flatnonzero(~stored.built_in & (stored.kinds != KIND_CODES[AnnotationProperty])).tolist()
    terms = {stored.iris[i]: (ENTITY_TYPES[stored.kinds[i]].kind, stored.label(i)) for i in ids}
    return _Summary(
        stored.documents[0].version_iri, terms, [stored.iris[i] for i in ids if stored.deprecated[i]]
    )


def _summary_of_file(path: Path, progress: Watch) -> _Summary:
    """A file that is absent or unreadable has no terms."""
    if path.is_file():
        with suppress(FileNotFoundError):
            return msgspec.json.decode(_record(path).read_bytes(), type=_Summary)
        with suppress(InputError):
            return _summary(StoredOntology(parse_file(path, path.name, None, progress).folder / AXIOMS_FILE))
    return _Summary(None, {}, [])


def _remember(path: Path, summary: _Summary) -> None:
    with replacing(_record(path)) as out:
        out.write(msgspec.json.encode(summary))


def _record(path: Path) -> Path:
    return cache.entry(sha256_of(path)) / "import.json"


def _report(wanted: Import, source: Terms, outcome: _Outcome) -> RefreshedImport:
    before, after = outcome.before.terms, outcome.after.terms
    known, gone = before | after, sorted(before.keys() - after.keys())

    def term(iri: str) -> Term:
        return Term(iri=iri, curie=source.prefixes.compress(iri), kind=known[iri][0], label=known[iri][1])

    obsolete, merged = [], []
    for entity_id in source.ontology.first_with_iris(sorted({*outcome.after.deprecated, *gone})):
        retired = Deprecation.of(term(source.ontology.iris[entity_id]), source, entity_id)
        if (successor := source.merged_into(entity_id)) is not None:
            merged.append(replace(retired, replaced_by=[Term(**source.describe(successor))]))
        elif source.ontology.deprecated[entity_id]:
            obsolete.append(retired)
    return RefreshedImport(
        output=wanted.output,
        changed=outcome.content is not None,
        guarantee=outcome.after.guarantee[0],
        preserves=outcome.after.guarantee[1],
        new=list(map(term, sorted(after.keys() - before.keys()))),
        gone=list(map(term, gone)),
        obsolete=obsolete,
        merged=merged,
    )
