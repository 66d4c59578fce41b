// Names, numbers and refusals, in the page's own words.

const API_TALK = /`|\b(POST|GET|PATCH|DELETE)\b|\/v1\/|\w=\w|"\w+": |ONTOCARVE_| --\w/;
const COLLATION = new Intl.Collator([], { numeric: true });

export const SYNTAXES = {
  owl: "RDF/XML",
  ofn: "Functional syntax",
  ttl: "Turtle",
  owx: "OWL/XML",
  omn: "Manchester syntax",
  obo: "OBO",
  json: "OBO Graphs",
  jsonld: "JSON-LD",
  nt: "N-Triples",
};

const REFUSALS = {
  missing_import: ({ imports }) =>
    `It imports ${listed(imports)}, which the service does not have. Drop ${imports.length > 1 ? "those" : "that"} here and try again, or go on without.`,
  ambiguous_root: () =>
    "There are several ontologies here, and none imports the others. Choose the one to load.",
  unresolved_terms: ({ terms }) => `${count(terms.length, "name")} could not be matched to one term.`,
  stale_revision: () => "Someone else has changed this set since you opened it. Nothing was changed.",
  conflict_of_edits: ({ detail }) => detail,
  read_only: () => "Your token can only read.",
  no_instances: ({ detail }) => `${detail.split(" has no known")[0]} has no known instance.`,
};

/** What a refusal says, without its advice for callers of the API. */
export function explained(error) {
  const detail = error.detail ?? error.message;
  const plain = detail.split(/(?<=[.?]) (?=[A-Z`])/).filter((sentence) => !API_TALK.test(sentence));
  return REFUSALS[error.code]?.(error) ?? (plain.join(" ") || detail.replaceAll("`", ""));
}

/** What stands for a term in the URL and in requests. */
export const keyOf = (term) => term.curie ?? term.iri;

export const nameOf = (term) => term.label || term.curie || term.iri;

export const byName = (terms) => terms.toSorted((a, b) => COLLATION.compare(nameOf(a), nameOf(b)));

export const titleOf = (ontology) => ontology.name ?? ontology.iri ?? ontology.id;

/** What tells two uploads of one name apart. */
export const releaseOf = (ontology) =>
  ontology.version_iri?.match(/(?<!\d)\d{4}-?\d\d-?\d\d(?!\d)|(?<=\/)v?\d+(\.\d+)+(?=\/|$)/)?.[0] ??
  `uploaded ${dateOf(ontology)}`;

export const dateOf = ({ created_at: time }) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

export const number = (value, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

export function count(value, noun) {
  const plural = noun.replace(/y$/, "ie").replace(/(s|ch)$/, "$1e") + "s";
  return `${number(value)} ${value === 1 ? noun : plural}`;
}

export const listed = (texts, most = 3) =>
  texts.slice(0, most).join(", ") + (texts.length > most ? ` and ${number(texts.length - most)} more` : "");

export const iris = (terms) => terms.map(({ iri }) => iri);

export function without(terms, others) {
  const gone = new Set(iris(others));
  return terms.filter(({ iri }) => !gone.has(iri));
}
