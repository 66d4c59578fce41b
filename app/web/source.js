// One ontology, as the service answers for it. Answers and terms are remembered.

import { ask, EVERYTHING, get } from "./api.js";
import { quoted } from "./expressions.js";
import { Shared } from "./hooks.js";
import { keyOf } from "./words.js";

const REMEMBERED_ANSWERS = 80;
const MOST_LABELS = 30;

export class Source {
  #terms = new Map();
  #answers = new Map();

  /** The job that a request is waiting for, such as the embedding of a new upload. */
  awaited = new Shared(null);

  /** The id of the result that was last started, perhaps from a view that has been left since. */
  started = new Shared(null);

  constructor(ontology) {
    this.ontology = ontology;
    this.path = `/v1/ontologies/${ontology.id}`;
  }

  /** Views share answers, and going back to one asks nothing again. */
  ask(route, body) {
    const report = (job) => this.awaited.set(job);
    return this.#remembered([route, body], () =>
      ask(`${this.path}/${route}`, body, null, report).finally(() => report(null)),
    );
  }

  /** The classes that a Manchester expression stands for. */
  under(expression) {
    return this.ask("query", { expression, limit: EVERYTHING });
  }

  /** A term with its texts, parents and children. What links to it can be tens of thousands, and is left out. */
  term(key, report) {
    return this.#get("term", { term: key, inverse: false }, report);
  }

  roots(limit, report) {
    return this.#get("roots", { limit }, report);
  }

  /** The links from other terms to this one. */
  async linksTo({ iri }) {
    return (await this.#get("term", { term: iri })).inverse_relations;
  }

  termSet(id) {
    return this.#remembered(["set", id], () => get(`/v1/term-sets/${encodeURIComponent(id)}`));
  }

  /** For when something besides the request has changed, such as a term set. */
  forgetAnswers() {
    this.#answers.clear();
  }

  /** The terms of a list or of term files, with what could not be used. */
  async resolve(fields) {
    const found = await ask(`${this.path}/resolve`, { ...fields, force: true });
    this.note(found.terms);
    return found;
  }

  /** A key that the ontology does not know stands for itself, so that it can still be removed. */
  async describe(keys) {
    const terms = keys.filter((key) => !this.#terms.has(key));
    if (terms.length) await this.resolve({ terms });
    // A reply does not say which term was meant by a label, unless it was asked for alone.
    const labels = terms.filter((key) => !this.#terms.has(key)).slice(0, MOST_LABELS);
    await Promise.all(
      labels.map(async (key) => {
        const [term] = (await this.resolve({ terms: [key] })).terms;
        this.#terms.set(key, term ?? { iri: key });
      }),
    );
    return keys.map((key) => this.known(key));
  }

  known(key) {
    return this.#terms.get(key) ?? { iri: key };
  }

  /** A term as an expression names it: by its label, if that means no other. */
  async written(term) {
    const isOwn = term.label && (await this.resolve({ terms: [term.label] })).terms[0]?.iri === term.iri;
    return isOwn ? quoted(term.label) : (term.curie ?? `<${term.iri}>`);
  }

  /** An expression with a term in place of a name that matched none, or several. */
  async mended(expression, name, term) {
    const written = await this.written(term);
    return expression.replace(expression.includes(`'${name}'`) ? `'${name}'` : name, () => written);
  }

  /** So that `describe` need not ask for them. */
  note(terms) {
    for (const term of terms) this.#terms.set(keyOf(term), term).set(term.iri, term);
  }

  #get(route, parameters, report) {
    return this.#remembered([route, parameters], () =>
      get(`${this.path}/${route}`, parameters, null, report),
    );
  }

  #remembered(parts, load) {
    const key = JSON.stringify(parts);
    const answer = this.#answers.get(key) ?? load();
    answer.catch(() => this.#answers.delete(key));
    this.#answers.delete(key);
    this.#answers.set(key, answer);
    if (this.#answers.size > REMEMBERED_ANSWERS) this.#answers.delete(this.#answers.keys().next().value);
    return answer;
  }
}
