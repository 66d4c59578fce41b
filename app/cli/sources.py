"""The ontology that a command works on: a service's upload, or a file."""

from dataclasses import dataclass
from pathlib import Path

import ontocarve
from ontocarve.cli.terminal import progress_bar

DEFAULT_URL = "http://127.0.0.1:8000"


@dataclass(frozen=True)
class Source:
    ontology: str | None
    file: Path | None
    url: str | None
    """None for a file that stays on this machine."""
    token: str | None
    catalog: Path | None
    ignore_missing_imports: bool

    def open(self, name: str | None = None, embed: str = "false") -> "ontocarve.Ontology":
        """`name` and `embed` are for a file that is uploaded."""
        ignore = self.ignore_missing_imports
        if self.url is None:
            return ontocarve.load(
                self.file, catalog=self.catalog, ignore_missing_imports=ignore, progress=progress_bar
            )
        service = ontocarve.connect(self.url, token=self.token, progress=progress_bar)
        if self.file is None:
            return service.ontology(self.ontology or "")
        name = name or self.file.name
        return service.upload(
            self.file, name, embed=embed, catalog=self.catalog, ignore_missing_imports=ignore
        )
