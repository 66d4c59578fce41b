// The ranked terms, each with its definition and the reason for it, to accept or reject.

import { html, useLayoutEffect, useRef, useState } from "../html.js";
import { Button } from "../parts/controls.js";
import { TermLink } from "../parts/terms.js";
import { Reason, Verdicts } from "../parts/verdicts.js";
import { change, state } from "../state.js";
import { RANKED_PAGE } from "../topic.js";
import { count, keyOf, number } from "../words.js";

const BEFORE_THE_CUT = 3;
const KEYS = { a: "accept", r: "reject" };
const OWN_KEYS = "input, select, dialog, .term-panel";
const STEPS = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

export function Review({ topic, now, cut: page, isSettled }) {
  const offset = page.offset - page.least;
  const inside = new Set(page.items.filter(({ place }) => place < page.place));
  const judge = (term, verdict) => topic.judge(term, verdict, page.place, inside.has(term));
  const [active, setActive] = useState(0);
  const list = useRef();
  const hadFocus = useRef(false);
  // A judged term goes at once, without waiting for the new ranking.
  const unjudged = ({ seed, accept, reject, drop }) => {
    const judged = new Set([...seed, ...accept, ...reject, ...drop]);
    return page.items.filter((term) => !judged.has(keyOf(term)));
  };
  const terms = unjudged(now);
  const place = Math.min(active, terms.length - 1);
  hadFocus.current = Boolean(list.current?.contains(document.activeElement));
  useLayoutEffect(() => {
    const row = list.current.querySelector(".active");
    if (hadFocus.current && !row?.contains(document.activeElement)) row?.focus();
  });

  function press(event) {
    const [verdict, step, term] = [KEYS[event.key], STEPS[event.key], unjudged(state.value)[place]];
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest(OWN_KEYS)) return;
    if (step) setActive(Math.min(Math.max(place + step, 0), terms.length - 1));
    else if (verdict && term && !event.repeat) judge(term, verdict);
    else if (event.key === "u" && topic.lastVerdict) topic.undoVerdict();
    else if (event.key === "Enter" && term && event.target.matches("li, body")) change({ term: keyOf(term) });
    else return;
    event.preventDefault();
    if (!list.current.contains(event.target)) list.current.querySelector(".active")?.focus();
  }
  // On the whole window, so that the keys work as soon as the list is on show.
  useLayoutEffect(() => {
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });

  const firstOutside = terms.findIndex((term) => !inside.has(term));
  const row = (term, index) => [
    index === firstOutside &&
      (index > 0 || !offset) &&
      html`
        <li key="cut" class="cut">The topic ends here</li>
      `,
    html`
      <li
        key=${keyOf(term)}
        class="${inside.has(term) ? "inside" : ""} ${index === place ? "active" : ""}"
        tabindex=${index === place ? 0 : -1}
        onfocusin=${() => setActive(index)}
      >
        <div class="about">
          <h2><${TermLink} term=${term} tabindex="-1" /></h2>
          ${
            term.definition &&
            html`
              <p class="definition">${term.definition}</p>
            `
          }
          <${Reason} term=${term} />
        </div>
        <${Verdicts}
          term=${term}
          tabindex=${index === place ? 0 : -1}
          onVerdict=${(verdict) => judge(term, verdict)}
        />
      </li>
    `,
  ];

  const judged = now.accept.length + now.reject.length;
  const left = Math.max(page.place - page.least - page.excluded, 0);
  const last = page.next;
  const turn = (text, to, disabled) => html`
    <${Button}
      class="quiet"
      repeats
      disabled=${disabled}
      onClick=${() => (change({ offset: Math.max(to, 0) || null }), setActive(0), scrollTo(0, 0))}
    >
      ${text}
    <//>
  `;
  const pager = html`
    <div class="row pager">
      <span class="hint">
        ${number(Math.min(page.offset + 1, last))}–${number(last)} of ${number(page.total)}
      </span>
      ${(page.place < page.offset || page.place > last) && turn("Where the topic ends", page.place - page.least - BEFORE_THE_CUT)}
      ${turn("Previous", offset - RANKED_PAGE, offset === 0)}
      ${turn("Next", last - page.least, last >= page.total)}
    </div>
  `;

  return html`
    <header>
      <h1>Review</h1>
      ${pager}
    </header>
    <div class="progress" role="status">
      <progress value=${judged} max=${judged + (page.unfound ?? left) || 1} aria-label="Share reviewed" />
      <span>
        ${number(now.accept.length)} accepted, ${number(now.reject.length)} rejected.
        ${page.unfound == null ? ` ${count(left, "term")} of the topic not yet judged.` : ` About ${count(page.unfound, "more term")} may belong.`}
        ${
          topic.lastVerdict &&
          html`
            <${Button} class="link" repeats onClick=${() => topic.undoVerdict()}>Undo<//>
          `
        }
        <span class="keys">
          <kbd>a</kbd>
          accept
          <kbd>r</kbd>
          reject
          <kbd>↑</kbd>
          <kbd>↓</kbd>
          move
          <kbd>u</kbd>
          undo
          <kbd>↵</kbd>
          open
        </span>
      </span>
    </div>
    <ol class="ranking card" aria-label="Ranked terms" aria-busy=${!isSettled} ref=${list}>
      ${terms.flatMap(row)}
    </ol>
    ${
      terms.length
        ? html`
            <footer>${pager}</footer>
          `
        : html`
            <p class="hint">There are no more terms.</p>
          `
    }
  `;
}
