// The buttons that accept or reject a ranked term, and the reason for its rank.

import { html } from "../html.js";
import { listed, nameOf } from "../words.js";
import { Button } from "./controls.js";
import { Manchester } from "./terms.js";

const SECOND_CLICK = { milliseconds: 600, pixels: 8 };

let lastClick = { timeStamp: -Infinity };

/** After a verdict the next term slides under the pointer, and a quick second click is not meant for it. */
function isSecondClick(event) {
  const { timeStamp, clientX, clientY } = lastClick;
  const isNear = Math.hypot(event.clientX - clientX, event.clientY - clientY) < SECOND_CLICK.pixels;
  if (event.detail && isNear && event.timeStamp - timeStamp < SECOND_CLICK.milliseconds) return true;
  lastClick = event;
  return false;
}

export function Verdicts({ term, onVerdict, ...rest }) {
  const verdict = (text, role) => html`
    <${Button}
      class=${role}
      repeats
      aria-label=${`${text} ${nameOf(term)}`}
      onClick=${(event) => isSecondClick(event) || onVerdict(role)}
      ...${rest}
    >
      ${text}
    <//>
  `;
  return html`
    <div class="verdicts">${verdict("Accept", "accept")}${verdict("Reject", "reject")}</div>
  `;
}

export function Reason({ term: { reason } }) {
  const shared = (lead, texts) =>
    texts.length > 0 &&
    html`
      <li>${lead} ${listed(texts)}</li>
    `;
  return (
    reason &&
    html`
      <ul class="reason">
        <li><strong>${reason.summary}</strong></li>
        ${
          reason.axioms.length > 0 &&
          html`
            <li><${Manchester} text=${reason.axioms[0]} /></li>
          `
        }
        ${shared("both link to", reason.links.map(nameOf))} ${shared("both are in", reason.term_sets)}
      </ul>
    `
  );
}
