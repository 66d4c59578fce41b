// The page's state is the URL's fragment, so a link, a reload and the Back button all keep it.

import { query } from "./api.js";
import { Shared } from "./hooks.js";

const TOPIC_LISTS = ["seed", "accept", "reject", "drop", "query", "except"];
const TOPIC = [...TOPIC_LISTS, "set", "size", "least", "method"];
const LISTS = [...TOPIC_LISTS, "a", "b"];

/** The changes that empty the topic. */
export const NO_TOPIC = Object.fromEntries([...TOPIC, "offset"].map((name) => [name, null]));

function read() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const lists = LISTS.map((name) => [name, [...new Set(parameters.getAll(name))]]);
  return { ...Object.fromEntries(parameters), ...Object.fromEntries(lists) };
}

export const state = new Shared(read());

/** What the topic's terms depend on. */
export const topicOf = (whole) => TOPIC.map((name) => whole[name]);

export function linkTo(changes) {
  // A result stands for one topic, so it does not outlast a change of that.
  const outdated = TOPIC.some((name) => name in changes) && { carved: null };
  return `#${query({ ...state.value, ...outdated, ...changes }).replaceAll("%3A", ":")}`;
}

/** `replace` adds no step to the history, for a change that only continues the last one. */
export function change(changes, { replace = false } = {}) {
  const link = linkTo(changes);
  if (link === linkTo({})) return;
  history[replace ? "replaceState" : "pushState"](null, "", link);
  state.set(read());
}

/** A whole number from the URL, where anything may have been typed. */
export const wholeNumber = (text) => (/^\d{1,9}$/.test(text ?? "") ? Number(text) : null);

addEventListener("hashchange", () => state.set(read()));
