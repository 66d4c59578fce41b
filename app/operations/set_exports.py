"""A term set as a file."""

import json
from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from ontocarve.formats import fhir, set_files
from ontocarve.operations.errors import SCTID_PATTERN
from ontocarve.operations.ontology import Subresource
from ontocarve.operations.operation import operation
from ontocarve.operations.requests import Fields
from ontocarve.operations.results import File
from ontocarve.operations.term_sets import KIND, described

MEDIA_TYPES = {
    "txt": "text/plain",
    "csv": "text/csv",
    "json": "application/json",
    "fhir": "application/fhir+json",
    "rf2": "text/tab-separated-values",
}


class TermSetExport(Fields):
    format: Literal["txt", "csv", "json", "fhir", "rf2"] = "txt"
    refset_id: str | None = Field(
        default=None,
        pattern=SCTID_PATTERN,
        description="For `rf2`. By default, the set's name if that is an id.",
    )
    module_id: str = Field(default=set_files.CORE_MODULE, pattern=SCTID_PATTERN, description="For `rf2`.")


@operation("lookup", "content", TermSetExport, on=KIND)
def download_term_set(part: Subresource, request: TermSetExport) -> File:
    r"""A term set as a ROBOT term file, CSV, the JSON that makes it again, a FHIR ValueSet or an RF2 refset.

    >>> leisure.export_term_set(leisure.create_term_set(name="games", terms=["football"])).content
    b'https://example.org/leisure#Football # football\n'
    """
    found = part.ontology.sets.get(part.id)
    terms, updated = described(part.ontology, found.members), datetime.fromtimestamp(found.updated_at, UTC)
    name = f"{found.name}.{request.format}"
    match request.format:
        case "rf2":
            text = set_files.write_refset(
                found.members, request.refset_id or found.name, request.module_id, updated
            )
            name = f"der2_Refset_SimpleSnapshot_INT_{updated:%Y%m%d}.txt"
        case "fhir":
            name += ".json"
            text = fhir.write_value_set(
                terms,
                id=found.id,
                title=found.name,
                description=found.description,
                revision=found.revision,
                updated=updated,
                release=part.ontology.stored.documents[0].version_iri,
            )
        case "json":
            about = {"name": found.name, "description": found.description, "rule": found.resolved_rule}
            lists = {"seeds": found.seeds, "terms": found.members, "rejected": found.rejected}
            text = json.dumps(about | lists, indent=2, ensure_ascii=False) + "\n"
        case plain:
            text = (set_files.write_csv if plain == "csv" else set_files.write_term_file)(terms)
    return File(name=name, media_type=MEDIA_TYPES[request.format], chunks=[text.encode()])
