// A topic: the seeds, rules, verdicts and cut in the URL, as requests to one ontology.

import { ask, EVERYTHING, get } from "./api.js";
import { quoted } from "./expressions.js";
import { Shared } from "./hooks.js";
import { change, state, wholeNumber } from "./state.js";
import { keyOf } from "./words.js";

const ROLES = ["seed", "accept", "reject", "drop"];
const REMEMBERED_ANSWERS = 80;
const MOST_LABELS = 30;
export const RANKED_PAGE = 30;

export const hasStart = ({ seed, query, set }) => Boolean(seed.length || query.length || set);

export class Topic {
  #terms = new Map();
  #answers = new Map();
  #verdicts = [];

  /** The job that a request is waiting for, such as the embedding of a new upload. */
  awaited = new Shared(null);

  /** The id of the result that was last started, perhaps from a view that has been left since. */
  started = new Shared(null);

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

  /** An expression with a term in place of a name that matched none, or several. */
  async mended(expression, name, term) {
    const written = await this.written(term);
    return expression.replace(expression.includes(`'${name}'`) ? `'${name}'` : name, () => written);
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
   * takes its place.
   */
  async cut(now) {
    const ranking = await this.ranking(now);
    const { least, chosen, floor } = boundsOf(now, ranking);
    const take = async (size) => {
      const request = { ...ranking, size, exclude: now.drop };
      return { ...(await this.ask("signature", request)), request };
    };
    let found = await take(chosen ?? "auto");
    if (chosen === null && placeAt(found) < floor) found = await take(floor);
    return { ...found, least, place: placeAt(found), keys: new Set(found.terms.map(keyOf)) };
  }

  /** A page of the ranking, with the `place` of the cut. Its own estimate spares a verdict a second ranking. */
  async page(now) {
    const ranking = await this.ranking(now);
    const { least, chosen, floor } = boundsOf(now, ranking);
    const page = await this.ask("rank", {
      ...ranking,
      offset: least + (wholeNumber(now.offset) ?? 0),
      limit: RANKED_PAGE,
    });
    const place =
      chosen ?? (page.unfound == null ? (await this.cut(now)).place : Math.max(least + page.unfound, floor));
    return { ...page, least, place: Math.min(place, page.total) };
  }

  /** Views share answers, and going back to one asks nothing again. */
  ask(route, body) {
    const report = (job) => this.awaited.set(job);
    return this.#remembered([route, body], () =>
      ask(`${this.path}/${route}`, body, null, report).finally(() => report(null)),
    );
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
    // A reply does not say which term was meant by a label, unless it was asked for alone.
    const labels = terms.filter((key) => !this.#terms.has(key)).slice(0, MOST_LABELS);
    await Promise.all(
      labels.map(async (key) => {
        const [term] = (await this.resolve({ terms: [key] })).terms;
        this.#terms.set(key, term ?? { iri: key });
      }),
    );
    return keys.map((key) => this.#terms.get(key) ?? { iri: key });
  }

  /** A link may name a term by its label or its IRI, and the page knows it by its key. */
  async standardiseKeys(signal) {
    await this.describe(ROLES.flatMap((role) => state.value[role]));
    signal.throwIfAborted();
    const standard = (key) => keyOf(this.#terms.get(key) ?? { iri: key });
    const lists = Object.fromEntries(ROLES.map((role) => [role, state.value[role].map(standard)]));
    change({ ...lists, carved: state.value.carved }, { replace: true });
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
  judge(term, verdict, place, isInside) {
    const now = state.value;
    const step = verdict === "accept" ? Number(!isInside) : -Number(isInside);
    const [size, least] = [wholeNumber(now.size), wholeNumber(now.least)];
    const floor = verdict === "accept" ? Math.max(place, least ?? 0) : least;
    this.assign([term], verdict, size === null ? { least: floor && floor + step } : { size: size + step });
    this.#verdicts.push({ term, verdict, before: now, after: state.value });
  }

  /** The latest verdict that was given in this page and still stands. */
  get lastVerdict() {
    return this.#verdicts.findLast(({ term, verdict }) => state.value[verdict].includes(keyOf(term)));
  }

  /** The size goes back too, unless it has been set since. */
  undoVerdict() {
    const { term, before, after } = this.lastVerdict;
    const isUntouched = state.value.size === after.size && state.value.least === after.least;
    this.assign([term], null, isUntouched && { size: before.size, least: before.least });
  }

  #get(route, parameters, report) {
    return this.#remembered([route, parameters], () =>
      get(`${this.path}/${route}`, parameters, null, report),
    );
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

/**
 * What the URL says of the cut: the `least` that it takes, the size that was `chosen`, or else the `floor` of
 * the estimate. With only rules and sets there is nothing to estimate: they say what is meant.
 */
function boundsOf(now, { seeds, accepted }) {
  const least = seeds.length + accepted.length;
  const size = wholeNumber(now.size) ?? (now.seed.length ? null : least);
  return { least, chosen: size === null ? null : Math.max(size, least), floor: wholeNumber(now.least) ?? 0 };
}

/** Relevance is 1 − (place − 1)/total. */
export const relevanceAt = (place, total) => 1 - (place - 1) / total;

const placeAt = ({ threshold, total }) => Math.round((1 - threshold) * total) + 1;

/** Enough to tell any two places apart. */
export const relevanceDigits = (total) => Math.max(3, Math.ceil(Math.log10(total)));
