// The side panel: what the topic starts from, where it is cut, and the verdicts so far.

import { useAnswer } from "../hooks.js";
import { html, useEffect, useRef, useState } from "../html.js";
import { Button, Field, Select } from "../parts/controls.js";
import { TermEntry } from "../parts/paste.js";
import { TermList } from "../parts/term-list.js";
import { Manchester } from "../parts/terms.js";
import { change, linkTo, NO_TOPIC } from "../state.js";
import { hasStart, relevanceAt, relevanceDigits } from "../topic.js";
import { count, keyOf, nameOf, number, shortened } from "../words.js";
import { SaveTopic } from "./term-sets.js";

const MOST_CHIPS = 10;
const CHIP_LETTERS = 60;
const STEP = 1.08;
const SETTLE_MS = 120;
const GESTURE_MS = 1500;
const METHODS = {
  "": "Blend (default)",
  "nn-rank": "NN-RANK (the paper’s)",
  "term-sets": "Learn from term sets",
};
const VERDICTS = { accept: "Accepted", reject: "Rejected", drop: "Removed" };

export function Panel({ topic, now, cut }) {
  const isStarted = hasStart(now);
  const verdicts = Object.entries(VERDICTS).map(
    ([role, title]) =>
      now[role].length > 0 &&
      html`
        <details key=${role}>
          <summary>${title} (${number(now[role].length)})</summary>
          <${Chips} topic=${topic} keys=${now[role]} role=${role} />
        </details>
      `,
  );
  return html`
    <aside class="panel" aria-label="Topic">
      <section>
        <header>
          <h2>Seeds</h2>
          ${
            isStarted &&
            html`
              <${Button} class="link" onClick=${() => change(NO_TOPIC)}>Clear all<//>
            `
          }
        </header>
        <${TermEntry} topic=${topic} label="Add a seed" onTerms=${(terms) => topic.assign(terms, "seed")} />
        <${Chips} topic=${topic} keys=${now.seed} role="seed" />
        <${Rules} topic=${topic} now=${now} />
        ${
          now.seed.length > 0 &&
          html`
            <${Suggestions} topic=${topic} now=${now} />
          `
        }
      </section>
      ${
        isStarted &&
        cut.last &&
        html`
          <${Size} now=${now} cut=${cut.last} />
          <${SaveTopic} topic=${topic} now=${now} cut=${cut} />
        `
      }
      ${
        isStarted &&
        html`
          <section>
            ${verdicts}
            <details>
              <summary>Ranking method</summary>
              <${Select}
                aria-label="Ranking method"
                choices=${METHODS}
                value=${now.method}
                onChoose=${(method) => change({ method, offset: null })}
              />
            </details>
          </section>
        `
      }
    </aside>
  `;
}

export const Chip = ({ kind, name, onRemove, children }) => html`
  <li class="chip ${kind}">
    ${children}
    <${Button} aria-label=${`Remove ${name}`} onClick=${onRemove}>×<//>
  </li>
`;

function Chips({ topic, keys, role }) {
  const terms = useAnswer(keys, () => topic.describe(keys)).last ?? [];
  const onRemove = (removed) => topic.assign(removed, null, role === "seed" && { least: null });
  if (terms.length > MOST_CHIPS)
    return html`
      <${TermList} terms=${terms} label=${VERDICTS[role] ?? "Seeds"} rows=${5} onRemove=${onRemove} />
    `;
  const chip = (term) => html`
    <${Chip} key=${keyOf(term)} kind=${role} name=${nameOf(term)} onRemove=${() => onRemove([term])}>
      <a href=${linkTo({ term: keyOf(term) })} title=${keyOf(term)}>
        <bdi>${shortened(nameOf(term), CHIP_LETTERS)}</bdi>
      </a>
    <//>
  `;
  return html`
    <ul class="chips">
      ${terms.map(chip)}
    </ul>
  `;
}

function Rules({ topic, now }) {
  const set = useAnswer(now.set, () => topic.termSet(now.set)).value;
  const rule = (list, kind, lead) => (text) => html`
    <${Chip}
      key=${list + text}
      kind=${kind}
      name=${text}
      onRemove=${() => change({ [list]: now[list].filter((other) => other !== text), least: null })}
    >
      <span>
        ${lead}
        <${Manchester} text=${text} />
      </span>
    <//>
  `;
  return html`
    <ul class="chips">
      ${
        now.set &&
        html`
          <${Chip} kind="seed" name="the term set" onRemove=${() => change({ set: null })}>
            <a href=${linkTo({ view: "sets", open: now.set })}>the set ${set?.name}</a>
          <//>
        `
      }
      ${now.query.map(rule("query", "seed", "all of"))} ${now.except.map(rule("except", "reject", "none of"))}
    </ul>
  `;
}

function Suggestions({ topic, now }) {
  // The view beside the panel says what is wrong, if anything is.
  const { value } = useAnswer(now.seed, () => topic.ask("next-seeds", { seeds: now.seed }));
  const offer = (term, place) => [
    place > 0 && ", ",
    html`
      <${Button}
        class="link"
        title=${term.definition ?? keyOf(term)}
        onClick=${() => topic.assign([term], "seed")}
      >
        ${shortened(nameOf(term), CHIP_LETTERS)}
      <//>
    `,
  ];
  return (
    value?.suggestions.length > 0 &&
    html`
      <p class="hint">Also try ${value.suggestions.map(offer)}</p>
    `
  );
}

function Size({ now, cut: { least, total, place } }) {
  const [dragged, setDragged] = useState(null);
  const movedAt = useRef(-Infinity);
  useEffect(() => setDragged(null), [place]);
  useEffect(() => {
    if (dragged === null) return;
    const timer = setTimeout(() => {
      change({ size: dragged }, { replace: performance.now() - movedAt.current < GESTURE_MS });
      movedAt.current = performance.now();
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [dragged]);

  // Sizes grow by a ratio, since a topic is a sliver of a large ontology.
  const stops = [];
  for (let size = Math.max(least, 1); size < total; size = Math.ceil(size * STEP)) stops.push(size);
  stops.push(total);
  const shown = dragged ?? place;
  // Rounded down, so that the figure on show selects these same terms.
  const scale = 10 ** relevanceDigits(total);
  const sigma = Math.floor(relevanceAt(shown, total) * scale + 1e-6) / scale;
  const choose = (size) =>
    Number.isNaN(size) || change({ size: Math.min(Math.max(Math.round(size), least), total) });

  return html`
    <section>
      <header>
        <h2>Size</h2>
        ${
          now.size
            ? html`
                <${Button} class="link" onClick=${() => change({ size: null, least: null })}>Reset<//>
              `
            : now.seed.length > 0 &&
              html`
                <span class="hint">estimated</span>
              `
        }
      </header>
      <input
        type="range"
        min="0"
        max=${stops.length - 1}
        value=${stops.findIndex((stop) => stop >= shown)}
        aria-label="Size"
        aria-valuetext=${count(shown, "term")}
        onInput=${(event) => setDragged(stops[event.target.valueAsNumber])}
      />
      <div class="pair">
        <${NumberField} label="Terms taken" value=${shown} onEnter=${choose} />
        <${NumberField}
          label="Least relevance"
          value=${sigma}
          onEnter=${(typed) => choose(Math.floor((1 - typed) * total + 1e-6) + 1)}
        />
      </div>
    </section>
  `;
}

/** A reply that arrives while it is being typed in does not overwrite it. */
function NumberField({ label, value, onEnter }) {
  const [typed, setTyped] = useState(null);
  const enter = (event) => (onEnter(event.target.valueAsNumber), setTyped(null));
  return html`
    <${Field} label=${label}>
      <input
        type="number"
        step="any"
        value=${typed ?? value}
        onInput=${(event) => setTyped(event.target.value)}
        onChange=${enter}
      />
    <//>
  `;
}
