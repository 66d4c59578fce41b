// The terms in two dimensions (Zhu et al. 2021, Figure 2), and the one that is picked.

import { useAnswer } from "../hooks.js";
import { html, useLayoutEffect, useRef, useState } from "../html.js";
import { Answer } from "../parts/answers.js";
import { Button } from "../parts/controls.js";
import { TermLink } from "../parts/terms.js";
import { Verdicts } from "../parts/verdicts.js";
import { keyOf } from "../words.js";

const STANDINGS = {
  seed: "A seed",
  accepted: "Accepted",
  rejected: "Rejected",
  inside: "In the topic",
  outside: "Outside the topic",
};
const SAMPLE = { top: 150, background: 150 };

export function TermMap({ topic, now, cut }) {
  // Verdicts are not in the key: a new layout after each would lose the reader's place.
  const map = useAnswer([now.seed, now.query, now.except, now.set, now.method], async () => {
    const request = { ...(await topic.ranking(now)), ...SAMPLE };
    const [{ scatter }, { points }] = await Promise.all([import("./scatter.js"), topic.ask("map", request)]);
    return { scatter, points };
  });
  return html`
    <${Answer} to=${map}>
      ${(drawn) => html`
        <${Plot} ...${drawn} topic=${topic} now=${now} cut=${cut} onLayOut=${map.again} />
      `}
    <//>
  `;
}

function Plot({ scatter, points, topic, now, cut, onLayOut }) {
  const [element, plot] = [useRef(), useRef()];
  const [picked, pick] = useState(null);
  const definition = useAnswer(picked?.iri, () => topic.term(picked.iri)).value?.definition;
  const standingOf = (point) => {
    const key = keyOf(point);
    if (now.reject.includes(key)) return "rejected";
    if (now.accept.includes(key)) return "accepted";
    return point.group === "seed" ? "seed" : cut.keys.has(key) ? "inside" : "outside";
  };
  useLayoutEffect(
    () =>
      (plot.current = scatter(element.current, points, cut.total ?? topic.ontology.counts.classes, pick))
        .remove,
    [points],
  );
  useLayoutEffect(() => plot.current.mark(standingOf));

  return html`
    <header>
      <h1>Map</h1>
      <ul class="legend">
        <li>
          <span class="key seed" />
          seed or accepted
        </li>
        <li>
          <span class="key inside" />
          in the topic
        </li>
        <li>
          far
          <span class="ramp" />
          near
        </li>
      </ul>
      <div class="row">
        ${
          now.accept.length + now.reject.length > 0 &&
          html`
            <${Button} class="quiet" onClick=${onLayOut}>Lay out again<//>
          `
        }
        <${Button} repeats aria-label="Zoom out" onClick=${() => plot.current.zoom(1 / 1.6)}>−<//>
        <${Button} repeats aria-label="Zoom in" onClick=${() => plot.current.zoom(1.6)}>+<//>
      </div>
    </header>
    <div class="card map">
      <div class="plot" ref=${element} tabindex="0" role="application" aria-label="Map of terms" />
      <div class="picked" role="status">
        ${
          picked
            ? html`
                <div>
                  <h2><${TermLink} term=${picked} /></h2>
                  <p class="hint definition">
                    <strong>${STANDINGS[standingOf(picked)]}.</strong>
                    ${definition}
                  </p>
                </div>
                ${
                  picked.group !== "seed" &&
                  html`
                    <${Verdicts}
                      term=${picked}
                      onVerdict=${(verdict) => topic.judge(picked, verdict, cut.place, cut.keys.has(keyOf(picked)))}
                    />
                  `
                }
              `
            : html`
                <p class="hint">Click a term, or step through them with the arrow keys. Drag to pan.</p>
              `
        }
      </div>
    </div>
  `;
}
