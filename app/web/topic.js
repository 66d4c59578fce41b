// A topic: the seeds, rules, verdicts and cut in the URL, as requests to one ontology.

import { ask, EVERYTHING, get } from "./api.js";
import { change, state, wholeNumber } from "./state.js";
import { keyOf, quoted } from "./words.js";

const ROLES = ["seed", "accept", "reject", "drop"];
const REMEMBERED_ANSWERS = 40;

export const hasStart = ({ seed, query, set }) => Boolean(seed.length || query.length || set);

export class Topic {
  #terms = new Map();
  #answers = new Map();

  constructor(ontology) {
    this.ontology = ontology;
    this.path = `/v1/ontologies/${ontology.id}`;
  }

  /** The classes that a Manchester expression stands for. */
  under(expression) {
    return this.ask("query", { expression, limit: EVERYTHING });
  }

  /** A term as an expression names it: by its label, if that means no other. */
  async written(term) {
    const isOwn = term.label && (await this.resolve({ terms: [term.label] })).terms[0]?.iri === term.iri;
    return isOwn ? quoted(term.label) : (term.curie ?? `<${term.iri}>`);
  }

  termSet(id) {
    return this.#remembered(["set", id], () => get(`/v1/term-sets/${encodeURIComponent(id)}`));
  }

  /** The request that ranks. Rules and a term set give seeds, and what is excluded counts as rejected. */
  async ranking(now) {
    const keysUnder = async (rules) =>
      (await Promise.all(rules.map((each) => this.under(each)))).flatMap(({ items }) => items.map(keyOf));
    const [set, taken, excluded] = await Promise.all([
      now.set && this.termSet(now.set),
      keysUnder(now.query),
      keysUnder(now.except),
    ]);
    const rejected = new Set([...now.reject, ...excluded, ...(set?.rejected?.map(keyOf) ?? [])]);
    for (const key of [...now.seed, ...now.accept]) rejected.delete(key);
    const seeds = new Set([...now.seed, ...taken, ...(set?.terms.map(keyOf) ?? [])]);
    for (const key of [...rejected, ...now.accept]) seeds.delete(key);
    return { seeds: [...seeds], accepted: now.accept, rejected: [...rejected], method: now.method };
  }

  /**
   * The topic's `terms`, and the `request` that gives them. A dropped term goes after the cut, so nothing
   * takes its place. With only rules and sets there is nothing to estimate: they say what is meant.
   */
  async cut(now) {
    const ranking = await this.ranking(now);
    const least = ranking.seeds.length + ranking.accepted.length;
    const chosen = wholeNumber(now.size) ?? (now.seed.length ? null : least);
    const take = async (size) => {
      const request = { ...ranking, size, exclude: now.drop };
      return { ...(await this.ask("signature", request)), request };
    };
    let found = await take(chosen === null ? "auto" : Math.max(chosen, least));
    const floor = wholeNumber(now.least) ?? 0;
    if (chosen === null && placeAt(found) < floor) found = await take(floor);
    return { ...found, least, place: placeAt(found), keys: new Set(found.terms.map(keyOf)) };
  }

  /** Views share answers, and going back to one asks nothing again. */
  ask(route, body) {
    return this.#remembered([route, body], () => ask(`${this.path}/${route}`, body));
  }

  /** For when something besides the request has changed, such as a term set. */
  forgetAnswers() {
    this.#answers.clear();
  }

  /** The terms of a list or of term files, with what could not be used. */
  async resolve(fields) {
    const found = await ask(`${this.path}/resolve`, { ...fields, force: true });
    this.#note(found.terms);
    return found;
  }

  /** A key that the ontology does not know stands for itself, so that it can still be removed. */
  async describe(keys) {
    const terms = keys.filter((key) => !this.#terms.has(key));
    if (terms.length) await this.resolve({ terms });
    return keys.map((key) => this.#terms.get(key) ?? { iri: key });
  }

  /** Gives terms one of the `ROLES` or, with null, none. */
  assign(terms, role, more = {}) {
    this.#note(terms);
    const keys = new Set(terms.map(keyOf));
    const listOf = (name) =>
      name === role
        ? [...new Set([...state.value[name], ...keys])]
        : state.value[name].filter((key) => !keys.has(key));
    const fresh = role === "seed" && { least: null, offset: null };
    change({ ...Object.fromEntries(ROLES.map((name) => [name, listOf(name)])), ...fresh, ...more });
  }

  /** A verdict changes the estimate of the topic's size, which must not fall for an acceptance. */
  judge(term, verdict, cut) {
    const [now, isInside] = [state.value, cut.keys.has(keyOf(term))];
    const step = verdict === "accept" ? Number(!isInside) : -Number(isInside);
    const [size, least] = [wholeNumber(now.size), wholeNumber(now.least)];
    if (size !== null) return this.assign([term], verdict, { size: size + step });
    const floor = verdict === "accept" ? Math.max(cut.place, least ?? 0) : least;
    this.assign([term], verdict, { least: floor && floor + step });
  }

  #note(terms) {
    for (const term of terms) this.#terms.set(keyOf(term), term).set(term.iri, term);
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

/** Relevance is 1 − (place − 1)/total. */
export const relevanceAt = (place, total) => 1 - (place - 1) / total;

const placeAt = ({ threshold, total }) => Math.round((1 - threshold) * total) + 1;

/** Enough to tell any two places apart. */
export const relevanceDigits = (total) => Math.max(3, Math.ceil(Math.log10(total)));
