// A topic: the seeds, rules, verdicts and cut in the URL, as requests to one ontology.

import { refusal } from "./api.js";
import { Source } from "./source.js";
import { change, state, wholeNumber } from "./state.js";
import { byName, count, iris, keyOf, number } from "./words.js";

const ROLES = ["seed", "accept", "reject", "drop"];
const MOST_SEEDS = 10_000;
const MOST_EXPLAINED = 100;
export const RANKED_PAGE = 30;

export const hasStart = ({ seed, query, set }) => Boolean(seed.length || query.length || set);

export class Topic extends Source {
  #verdicts = [];

  /** The terms that rules and a term set give, and the keys of those that rules exclude. */
  async #given(now) {
    const under = async (rules) =>
      (await Promise.all(rules.map((each) => this.under(each)))).flatMap(({ items }) => items);
    const [set, taken, excluded] = await Promise.all([
      now.set && this.termSet(now.set),
      under(now.query),
      under(now.except),
    ]);
    const chosen = new Set([...now.seed, ...now.accept]);
    const unchosen = (keys) => new Set(keys.filter((key) => !chosen.has(key)));
    const terms = [...taken, ...(set?.terms ?? [])];
    this.note(terms);
    const rejected = unchosen([...now.reject, ...(set?.rejected?.map(keyOf) ?? [])]);
    const barred = unchosen(excluded.map(keyOf));
    const isSeed = (key) => !rejected.has(key) && !barred.has(key) && !now.accept.includes(key);
    return { seeds: [...new Set([...now.seed, ...terms.map(keyOf)])].filter(isSeed), rejected, barred };
  }

  /** The keys of the terms that have been turned down, singly or with their branch. */
  async unwanted(now) {
    const { rejected, barred } = await this.#given(now);
    return new Set([...rejected, ...barred, ...now.drop]);
  }

  /** The request that ranks. An excluded branch is not rejected, or it would take its siblings with it. */
  async ranking(now) {
    const { seeds, rejected } = await this.#given(now);
    if (seeds.length > MOST_SEEDS) {
      const detail = `A ranking starts from at most ${count(MOST_SEEDS, "term")}, and this topic has ${number(seeds.length)}. Without single seeds it can still be carved and saved.`;
      throw refusal({ code: "too_many_seeds", detail });
    }
    return { seeds, accepted: now.accept, rejected: [...rejected], method: now.method };
  }

  /**
   * The topic's `terms`, and the `request` that makes a result of them. A result keeps its seeds, but
   * thousands from a rule or a set are simply its terms.
   */
  async cut(now) {
    const found = await (now.seed.length || now.size ? this.#ranked(now) : this.#listed(now));
    const request = now.seed.length ? found.request : { terms: iris(found.terms), properties: "connecting" };
    return { ...found, request, keys: new Set(found.terms.map(keyOf)) };
  }

  /** Rules and sets alone say what is meant, so nothing is ranked, however large they are. */
  async #listed(now) {
    const dropped = new Set(now.drop);
    const keys = [...now.accept, ...(await this.#given(now)).seeds];
    const terms = await this.describe(keys.filter((key) => !dropped.has(key)));
    return { terms: byName(terms), size: terms.length, place: keys.length, warnings: [] };
  }

  /** A dropped or excluded term goes after the cut, so nothing takes its place. */
  async #ranked(now) {
    const [ranking, { barred }] = await Promise.all([this.ranking(now), this.#given(now)]);
    const { least, chosen, floor } = boundsOf(now, ranking);
    const take = async (size, excluded = []) => {
      const request = { ...ranking, size, exclude: [...now.drop, ...excluded] };
      return { ...(await this.ask("signature", request)), request };
    };
    let found = await take(chosen ?? "auto");
    if (chosen === null && placeAt(found) < floor) found = await take(floor);
    const excluded = found.terms.map(keyOf).filter((key) => barred.has(key));
    if (excluded.length) found = await take(found.request.size, excluded);
    return { ...found, least, place: placeAt(found), excluded: excluded.length };
  }

  /** A page of the ranking, with the `place` of the cut. Its own estimate spares a verdict a second ranking. */
  async page(now) {
    const [ranking, { barred }] = await Promise.all([this.ranking(now), this.#given(now)]);
    const { least, chosen, floor } = boundsOf(now, ranking);
    const page = await this.#window(ranking, least + (wholeNumber(now.offset) ?? 0), barred);
    const excluded = (barred.size && (await this.cut(now)).excluded) || 0;
    const place =
      chosen ?? (page.unfound == null ? (await this.cut(now)).place : Math.max(least + page.unfound, floor));
    const unfound = page.unfound && Math.max(page.unfound - excluded, 0);
    return { ...page, least, excluded, unfound, place: Math.min(place, page.total) };
  }

  /** The next ranked terms that no rule excludes, each with its `place`, and the offset of the `next` page. */
  async #window(ranking, offset, barred) {
    const limit = RANKED_PAGE + barred.size;
    const page = await this.ask("rank", { ...ranking, offset, limit, explain: limit <= MOST_EXPLAINED });
    const items = page.items
      .map((term, index) => ({ ...term, place: offset + index }))
      .filter((term) => !barred.has(keyOf(term)))
      .slice(0, RANKED_PAGE);
    const next = items.length < RANKED_PAGE ? page.total : items.at(-1).place + 1;
    return { ...page, items: limit <= MOST_EXPLAINED ? items : await this.#explained(ranking, items), next };
  }

  /** Reasons take time, so they are asked only for the stretches of the ranking that are on show. */
  async #explained(ranking, items) {
    const stretches = Map.groupBy(items, ({ place }) => Math.floor(place / MOST_EXPLAINED));
    const explain = async (some) => {
      const [offset, last] = [some[0].place, some.at(-1).place];
      const found = await this.ask("rank", { ...ranking, offset, limit: last - offset + 1, explain: true });
      return some.map(({ place }) => ({ ...found.items[place - offset], place }));
    };
    return (await Promise.all([...stretches.values()].map(explain))).flat();
  }

  /** A link may name a term by its label or its IRI, and the page knows it by its key. */
  async standardiseKeys(signal) {
    await this.describe(ROLES.flatMap((role) => state.value[role]));
    signal.throwIfAborted();
    const standard = (key) => keyOf(this.known(key));
    const lists = Object.fromEntries(ROLES.map((role) => [role, state.value[role].map(standard)]));
    change({ ...lists, carved: state.value.carved }, { replace: true });
  }

  /** Gives terms one of the `ROLES` or, with null, none. */
  assign(terms, role, more = {}) {
    this.note(terms);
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
