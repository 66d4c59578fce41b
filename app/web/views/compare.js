// How alike classes, lists of classes and individuals are.

import { ask } from "../api.js";
import { useAnswer } from "../hooks.js";
import { html } from "../html.js";
import { Answer, Figures, Switch, Table } from "../parts/controls.js";
import { TermEntry } from "../parts/paste.js";
import { TermLink } from "../parts/terms.js";
import { change } from "../state.js";
import { keyOf, listed, nameOf, number } from "../words.js";
import { Distances } from "./distances.js";
import { Chip } from "./panel.js";

const MEASURES = {
  lin: ["Lin", "How telling their common ancestor is, beside themselves. From 0 to 1."],
  jaccard: ["Jaccard", "The share of their ancestors that they have in common."],
  resnik: ["Resnik", "How telling their common ancestor is, in bits."],
  embedding: ["Embedding", "How near their words and links put them. At most 1."],
};

export function Compare({ topic, now }) {
  const hasIndividuals = topic.ontology.counts.individuals > 0;
  const among = hasIndividuals && now.among === "individuals" ? "individuals" : "classes";
  const choose = (chosen) => change({ among: chosen, a: null, b: null });
  return html`
    <div class="compare">
      <h1>Compare</h1>
      ${
        hasIndividuals &&
        html`
          <${Switch}
            choices=${{ classes: "Classes", individuals: "Individuals" }}
            value=${among}
            onChoose=${choose}
          />
        `
      }
      <${among === "classes" ? Similarity : Distances} topic=${topic} now=${now} />
    </div>
  `;
}

function Side({ topic, now, side, label }) {
  const terms = useAnswer(now[side], () => topic.describe(now[side])).last ?? [];
  const chip = (term) => html`
    <${Chip}
      kind="accept"
      name=${nameOf(term)}
      onRemove=${() => change({ [side]: now[side].filter((_, place) => terms[place] !== term) })}
    >
      <bdi>${nameOf(term)}</bdi>
    <//>
  `;
  return html`
    <div class="field">
      <span>${label}</span>
      <${TermEntry}
        topic=${topic}
        label=${label}
        kinds=${["class"]}
        onTerms=${(added) => change({ [side]: [...new Set([...now[side], ...added.map(keyOf)])] })}
      />
      <ul class="chips">
        ${terms.map(chip)}
      </ul>
    </div>
  `;
}

function Similarity({ topic, now }) {
  const { a, b } = now;
  const replies = useAnswer(a.length && b.length && [a, b], (signal, report) => {
    const measures = Object.keys(MEASURES).filter((name) => name !== "embedding" || topic.ontology.embedding);
    return Promise.all(
      measures.map((measure) => ask(`${topic.path}/similarity`, { a, b, measure }, signal, report)),
    );
  });
  const link = (term) =>
    term &&
    html`
      <${TermLink} term=${term} />
    `;
  const row = ({ term, match, ancestor, similarity }) => [
    link(term),
    link(match),
    link(ancestor),
    number(similarity, 3),
  ];
  const show = ([first, ...others]) => {
    const isNew = ({ term, match }) =>
      !first.matches.some((other) => other.term.iri === match.iri && other.match.iri === term.iri);
    return html`
      <section class="card" aria-label="Similarity">
        <h2>
          ${listed([first.a].flat().map(nameOf))}
          <span class="hint">and</span>
          ${listed([first.b].flat().map(nameOf))}
        </h2>
        <${Figures}
          figures=${[first, ...others].map(({ measure, similarity }) => [MEASURES[measure][0], number(similarity, 3), MEASURES[measure][1]])}
        />
        <${Table}
          header=${["Class", "Most like it", "Common ancestor", "Lin"]}
          rows=${[...first.matches, ...first.reverse_matches.filter(isNew)].map(row)}
        />
      </section>
    `;
  };
  return html`
    <div class="subjects">
      <${Side} topic=${topic} now=${now} side="a" label="Compare" />
      <${Side} topic=${topic} now=${now} side="b" label="With" />
    </div>
    ${
      !(a.length && b.length) &&
      html`
        <p class="hint">Give a class, or several, on each side.</p>
      `
    }
    <${Answer} to=${replies}>${show}<//>
  `;
}
