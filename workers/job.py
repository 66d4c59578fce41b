"""One job: an upload to parse, a file to export, or one of the operations' builds."""

from dataclasses import dataclass

from ontocarve.operations.products import Build
from ontocarve.store.ontologies import OpenUpload
from ontocarve.store.resources import Resource


@dataclass(frozen=True)
class Job(Build):
    """A build in a service. An upload's own job has that upload, not yet parsed, as its `ontology`."""

    ontology: OpenUpload
    product: Resource

    @staticmethod
    def module_of(job: str) -> str:
        return f"ontocarve.workers.{job}" if job in ("ontology", "export") else Build.module_of(job)
