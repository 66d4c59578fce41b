// Where the ranking is cut, by a number of terms or by relevance.

import { html, useEffect, useRef, useState } from "../html.js";
import { Button, Field } from "../parts/controls.js";
import { change } from "../state.js";
import { relevanceAt, relevanceDigits } from "../topic.js";
import { count } from "../words.js";

const STEP = 1.08;
const SETTLE_MS = 120;
const GESTURE_MS = 1500;

export function Size({ now, cut: { least, total, place }, isSettled }) {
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
    <section aria-busy=${!isSettled}>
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
