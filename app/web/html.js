// Preact, with templates in place of JSX. A string only ever becomes a text node, never markup.

import htm from "./vendor/htm/htm.js";
import { h } from "./vendor/preact/preact.js";

const trimmed = (children) =>
  children.filter((child, place) => child !== " " || (place > 0 && place < children.length - 1));
const build = htm.bind((type, props, ...children) => h(type, props, ...trimmed(children)));
const spaced = new WeakMap();

/** As in HTML a line break is a space, which htm would drop. Before a comma or a full stop it is nothing. */
const unbroken = (text) => text.replace(/\s*\n\s*(?=[.,]\s)/g, "").replace(/\s*\n\s*/g, " ");

export function html(strings, ...values) {
  if (!spaced.has(strings)) spaced.set(strings, strings.map(unbroken));
  const built = build(spaced.get(strings), ...values);
  // A lone element is not left in a list, which would hide its key.
  const roots = Array.isArray(built) ? trimmed(built) : [built];
  return roots.length === 1 ? roots[0] : roots;
}

export { render } from "./vendor/preact/preact.js";
export { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "./vendor/preact/hooks.js";
