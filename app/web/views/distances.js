// Two individuals feature by feature, neighbours and clusters.

import { ask, EVERYTHING } from "../api.js";
import { isOneName } from "../expressions.js";
import { useAnswer } from "../hooks.js";
import { html } from "../html.js";
import { Answer, Problem, Warnings } from "../parts/answers.js";
import { ExpressionBox } from "../parts/combobox.js";
import { Button, Field, Select } from "../parts/controls.js";
import { Figures, Table } from "../parts/tables.js";
import { Manchester, Named } from "../parts/terms.js";
import { change, state, wholeNumber } from "../state.js";
import { count, explained, keyOf, nameOf, number } from "../words.js";
import { Clusters } from "./clusters.js";
import { Similarity } from "./similarity.js";

const NEIGHBOURS = 12;
const MISTAKES = ["unresolved_terms", "no_instances", "syntax_error"];
const MEASURES = { "": "Minkowski", evidence: "Evidence", pignistic: "Pignistic" };
const MEANINGS = {
  "": "From 0 to 1. A feature that is known of only one of them counts half.",
  evidence: "From 0 to 1. It counts only the differences that there is evidence for.",
  pignistic: "From 0 to 1. An unknown feature counts by how common it is among the others.",
};
const MEMBERSHIPS = { in: "yes", out: "no", unknown: "not known", undetermined: "not decided" };

export function Distances({ topic, now }) {
  const [a, b, measure] = [now.a[0], now.b[0], now.measure];
  const useReply = (route, body) =>
    useAnswer(body && [route, body, measure], (signal, report) =>
      ask(`${topic.path}/${route}`, { ...body, measure }, signal, report),
    );
  const compared = useReply("distance", a && b && { a, b });
  const near = useReply("neighbors", a && { of: a, limit: NEIGHBOURS });
  const clustered = useReply(
    "clusters",
    now.clusters && { clusters: wholeNumber(now.clusters), members: EVERYTHING },
  );

  // Both cards fail for the same mistake in a name, which is said once.
  const mistake = [compared.error, near.error].find((error) => MISTAKES.includes(error?.code));
  const areClasses = mistake?.code === "no_instances" && a && b && isOneName(a) && isOneName(b);
  async function mend(term, name) {
    const side = a.includes(name) ? "a" : "b";
    change({ [side]: await topic.mended(now[side][0], name, term) });
  }

  const subject = (side, label) => html`
    <div class="field">
      <span>${label}</span>
      <${ExpressionBox}
        path=${topic.path}
        label=${label}
        placeholder="An individual, class or expression"
        value=${now[side][0]}
        onEnter=${(text) => change({ [side]: text })}
        onLeave=${(text) => change({ [side]: text })}
      />
    </div>
  `;
  const card = (title, answer, View, invitation, controls) => html`
    <section class="card" aria-label=${title}>
      <header>
        <h2>${title}</h2>
        ${controls}
      </header>
      ${
        !answer.busy &&
        !answer.value &&
        !answer.error &&
        html`
          <p class="hint">${invitation}</p>
        `
      }
      <${Answer} to=${answer}>
        ${(reply) => html`
          <${Warnings} of=${reply.warnings} />
          <${View} ...${reply} />
        `}
      <//>
    </section>
  `;
  function findClusters(event) {
    event.preventDefault();
    change({ clusters: event.target.elements.number.value || "auto" });
  }

  return html`
    <div class="subjects">
      ${subject("a", "Compare")} ${subject("b", "With")}
      <${Field} label="Measure">
        <${Select} choices=${MEASURES} value=${measure} onChoose=${(chosen) => change({ measure: chosen })} />
      <//>
    </div>
    ${
      areClasses
        ? html`
            <p class="hint">${explained(mistake)} They are compared as classes.</p>
            <${Similarity} topic=${topic} a=${[a]} b=${[b]} />
          `
        : mistake
          ? html`
              <${Problem} error=${mistake} onMatch=${mend} />
            `
          : html`
              <div class="columns">
                ${card("Feature by feature", compared, Comparison, "Choose two to see the features in which they differ.")}
                ${card("Neighbours", near, Neighbours, "Choose the first to see what is nearest to it.")}
              </div>
            `
    }
    ${card(
      "Clusters",
      clustered,
      Clusters,
      "Groups of similar individuals, each with its most typical member.",
      html`
        <form class="row" onSubmit=${findClusters}>
          <input
            name="number"
            type="number"
            min="1"
            max="100"
            placeholder="Best number"
            aria-label="Number of clusters"
            defaultValue=${wholeNumber(now.clusters)}
          />
          <button>Find clusters</button>
        </form>
      `,
    )}
  `;
}

function Comparison({ distance, plausibility, a, b, features }) {
  const membership = (word) => html`
    <span class="badge ${word}">${MEMBERSHIPS[word]}</span>
  `;
  const row = (feature) => [
    feature.term
      ? html`
          <${Named} term=${feature.term} />
        `
      : html`
          <${Manchester} text=${feature.expression} />
        `,
    membership(feature.a),
    membership(feature.b),
  ];
  const side = ({ concept, individual }) =>
    concept
      ? html`
          <${Manchester} text=${concept} />
        `
      : html`
          <${Named} term=${individual} />
        `;
  const medoid = ({ concept, individual, instances }) =>
    concept &&
    html`
      <p class="hint">
        <${Manchester} text=${concept} />
        is measured by ${nameOf(individual)}, the most typical of ${count(instances, "instance")}.
      </p>
    `;
  return html`
    <h3>${side(a)} and ${side(b)}</h3>
    <${Figures}
      figures=${[
        ["Distance", number(distance, 4), MEANINGS[state.value.measure] ?? MEANINGS[""]],
        plausibility !== null && [
          "Plausibility",
          number(plausibility, 4),
          "The most that it could be, were the unknowns known.",
        ],
      ]}
    />
    ${[a, b].map(medoid)}
    ${
      features.length > 0 &&
      html`
        <div class="contents" tabindex="0">
          <${Table}
            header=${["Feature", nameOf(a.individual), nameOf(b.individual)]}
            rows=${features.map(row)}
          />
        </div>
      `
    }
  `;
}

/** Those at one distance share a row, since their order means nothing. */
function Neighbours({ items }) {
  const compare = (term) => html`
    <div>
      <${Button} class="link" title="Compare with it" onClick=${() => change({ b: keyOf(term) })}>
        <${Named} term=${term} />
      <//>
    </div>
  `;
  const row = (group) => {
    const { tied, distance } = group[0];
    const rest = tied > group.length ? `, of which ${number(group.length)} are shown` : "";
    return [
      [
        tied > 1 &&
          html`
            <p class="hint">${number(tied)} are tied${rest}</p>
          `,
        group.map(compare),
      ],
      number(distance, 4),
    ];
  };
  return html`
    <${Table}
      header=${["Individual", "Distance"]}
      rows=${[...Map.groupBy(items, (term) => term.distance).values()].map(row)}
    />
  `;
}
