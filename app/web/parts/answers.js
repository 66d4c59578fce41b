// What the service has to say: progress, a refusal, or an answer.

import { misspeltKeyword } from "../expressions.js";
import { useAnswer } from "../hooks.js";
import { html, useState } from "../html.js";
import { explained, number } from "../words.js";
import { Button } from "./controls.js";
import { Named } from "./terms.js";

const PAGE = 50;

export const UNMATCHED = {
  mangled: "is an id that a spreadsheet took for a number",
  unknown: "is no term here",
  ambiguous: "is the name of several terms",
  excluded: "is excluded from the source",
  wrong_kind: "is another kind of term",
};

export function Progress({ of: { progress, stage } }) {
  const text = stage ?? "waiting for a worker";
  return html`
    <div class="progress">
      <progress value=${progress} aria-label=${text} />
      <span>${text}</span>
    </div>
  `;
}

/** `onMatch(term, name)`, if given, gets the near match that is chosen for a name. */
export function Problem({ error, onMatch, children }) {
  const names = (error?.code === "unresolved_terms" && error.terms) || [];
  const unmatched = ({ term, reason, matches }) =>
    misspeltKeyword(term)
      ? html`
          <li>${misspeltKeyword(term)}</li>
        `
      : html`
          <li>
            “${term}” ${UNMATCHED[reason] ?? "is no term here"}.
            <${Matches} matches=${matches} onMatch=${onMatch && ((match) => onMatch(match, term))} />
          </li>
        `;
  return (
    error &&
    html`
      <div class="problem" role="alert">
        ${
          names.length
            ? html`
                <ul>
                  ${names.slice(0, 200).map(unmatched)}
                </ul>
              `
            : html`
                <p>${explained(error)}</p>
              `
        }
        ${children}
      </div>
    `
  );
}

export function Matches({ matches, onMatch, lead = "Did you mean" }) {
  const offer = (match) =>
    onMatch
      ? html`
          <${Button} class="link" onClick=${() => onMatch(match)}><${Named} term=${match} /><//>
        `
      : html`
          <${Named} term=${match} />
        `;
  return (
    matches?.length > 0 &&
    html`
      ${lead}:
      <span class="matches">${matches.map(offer)}</span>
    `
  );
}

/** Shows an answer through the function that is its child. With `keep`, the last one stays until the next. */
export function Answer({ to, keep, onMatch, children: show }) {
  const value = keep ? to.last : to.value;
  if (to.error)
    return html`
      <${Problem} error=${to.error} onMatch=${onMatch} />
    `;
  if (to.progress)
    return html`
      <${Progress} of=${to.progress} />
    `;
  if (value === undefined)
    return (
      to.busy &&
      html`
        <p class="hint working">Working…</p>
      `
    );
  return html`
    <div class="answer" aria-busy=${Boolean(to.busy)}>${show(value)}</div>
  `;
}

/**
 * A list that grows on request. `load({limit}, signal)` gives `{items, total}`, and its child shows an item.
 * A new `version` loads it again at the same length.
 */
export function GrowingList({ of, version, load, empty, start = PAGE, children: show, ...rest }) {
  const key = JSON.stringify(of);
  const [grown, setGrown] = useState({});
  const limit = grown.key === key ? grown.limit : start;
  const page = useAnswer([key, version, limit], (signal, report) => load({ limit }, signal, report));
  const more = ({ items }) => setGrown({ key, limit: Math.max(items.length * 2, PAGE) });
  return html`
    <${Answer} to=${page} keep>
      ${(shown) => html`
        ${
          shown.total
            ? html`
                <ul ...${rest}>
                  ${shown.items.map(show)}
                </ul>
              `
            : html`
                <p class="hint">${empty}</p>
              `
        }
        ${
          shown.total > shown.items.length &&
          html`
            <${Button} class="link" onClick=${() => more(shown)}>
              Show more (${number(shown.total - shown.items.length)} left)
            <//>
          `
        }
      `}
    <//>
  `;
}

/** The service's warnings, without their advice for callers of the API. */
export const Warnings = ({ of: warnings }) =>
  warnings.map(
    (detail) => html`
      <p class="notice">${explained({ detail })}</p>
    `,
  );
