"""Small uploads that the service's tests share."""

import json

import psutil

from tests.running import until

PETS = """Prefix(:=<http://example.org/pets#>)
Ontology(<http://example.org/pets>
SubClassOf(:Cat :Pet) SubClassOf(:Dog :Pet) SubClassOf(:Pet ObjectSomeValuesFrom(:ownedBy :Owner))
ClassAssertion(:Cat :tabby)
AnnotationAssertion(rdfs:label :Cat "house cat")
)"""


def tree(classes, tag="tree"):
    """An OBO file of any size, for a job that takes a while."""
    stanzas = (f"[Term]\nid: T:{n}\nname: {tag} branch {n}\nis_a: T:{n // 3}\n" for n in range(1, classes))
    return f"format-version: 1.2\nontology: {tag}\n\n" + "\n".join(stanzas)


def post(service, content, **options):
    return service.post("/v1/ontologies", content=content, params={"embed": "false"} | options)


def settled(service, location):
    return service.get(location, params={"wait": 120}).json()


def log_of(service):
    return [json.loads(line) for line in service.log_file.read_text().splitlines()]


JOB = "ontocarve.workers.child"


def descendants(process, word):
    """The live processes under this one that have the word in their command. A job has the fork server's."""
    found = []
    for child in process.children(recursive=True):
        try:
            if word in child.cmdline() and (word != JOB or JOB in child.parent().cmdline()):
                found.append(child)
        except (psutil.Error, AttributeError):
            continue
    return found


def job_process(process):
    return until(lambda: descendants(process, JOB), pause=0.001)[0]


def held_job(service, process):
    """A job's process, held still once it is at work, so that the job cannot end before a test acts."""
    child = job_process(process)
    until(lambda: any(service.data_dir.glob("scratch/*/*")), pause=0.002)
    child.suspend()
    return child


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def stored_files(service):
    return sorted(path for folder in ("files", "scratch") for path in (service.data_dir / folder).glob("*/*"))
