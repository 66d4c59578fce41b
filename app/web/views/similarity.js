// How alike two classes, or two lists of classes, are.

import { ask } from "../api.js";
import { useAnswer } from "../hooks.js";
import { html } from "../html.js";
import { Answer } from "../parts/answers.js";
import { Chip } from "../parts/controls.js";
import { TermEntry } from "../parts/paste.js";
import { Figures, Table } from "../parts/tables.js";
import { TermLink } from "../parts/terms.js";
import { change } from "../state.js";
import { keyOf, listed, nameOf, number } from "../words.js";

const SIMILARITIES = {
  lin: ["Lin", "How much of what is known of each is shared, from 0 to 1."],
  jaccard: ["Jaccard", "The share of their ancestors that they have in common."],
  resnik: ["Resnik", "How specific their nearest common ancestor is, in bits."],
  embedding: ["Embedding", "How alike their words and links are. At most 1."],
};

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

export function Similarity({ topic, a, b }) {
  const replies = useAnswer(a.length && b.length && [a, b], (signal, report) => {
    const measures = Object.keys(SIMILARITIES).filter(
      (name) => name !== "embedding" || topic.ontology.embedding,
    );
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
          <span class="hint">compared with</span>
          ${listed([first.b].flat().map(nameOf))}
        </h2>
        <${Figures}
          figures=${[first, ...others].map(({ measure, similarity }) => [SIMILARITIES[measure][0], number(similarity, 3), SIMILARITIES[measure][1]])}
        />
        <${Table}
          header=${["Class", "Most like it", "Common ancestor", "Lin"]}
          rows=${[...first.matches, ...first.reverse_matches.filter(isNew)].map(row)}
        />
      </section>
    `;
  };
  return html`
    <${Answer} to=${replies}>${show}<//>
  `;
}

export const Classes = ({ topic, now }) => html`
  <div class="subjects">
    <${Side} topic=${topic} now=${now} side="a" label="Compare" />
    <${Side} topic=${topic} now=${now} side="b" label="With" />
  </div>
  ${
    now.a.length && now.b.length
      ? html`
          <${Similarity} topic=${topic} a=${now.a} b=${now.b} />
        `
      : html`
          <p class="hint">Give a class, or several, on each side.</p>
        `
  }
`;
