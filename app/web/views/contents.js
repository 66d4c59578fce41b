// Inside a result: its tree, its graph and its axioms.

import { get } from "../api.js";
import { useAnswer } from "../hooks.js";
import { html, useMemo, useState } from "../html.js";
import { Answer } from "../parts/answers.js";
import { Switch } from "../parts/controls.js";
import { Dialog } from "../parts/dialogs.js";
import { Named, TermLink } from "../parts/terms.js";
import { Tree } from "../parts/tree.js";
import { change } from "../state.js";
import { iris, nameOf, number } from "../words.js";
import { AxiomList, AxiomReasons, TermReasons, Why } from "./why.js";

const MOST_IN_A_SMALL_ONE = 80;

export function Contents({ topic, now, fragment }) {
  const [subject, explain] = useState(null);
  const parts = { tree: "Tree", graph: "Graph", axioms: "Axioms" };
  const part = now.shows in parts ? now.shows : "tree";
  const isSmall = fragment.counts.classes <= MOST_IN_A_SMALL_ONE;
  const Part = { tree: Hierarchy, graph: isSmall ? Graph : TooLargeToDraw, axioms: Axioms }[part];
  return html`
    <${Switch} choices=${parts} value=${part} onChoose=${(shows) => change({ shows }, { replace: true })} />
    <div class="contents"><${Part} fragment=${fragment} explain=${explain} /></div>
    ${
      subject &&
      html`
        <${Dialog}
          title=${subject.iri ? `Why is “${nameOf(subject)}” here?` : "Why is this axiom here?"}
          onClose=${() => explain(null)}
        >
          <${subject.iri ? TermReasons : AxiomReasons}
            topic=${topic}
            fragment=${fragment}
            subject=${subject}
          />
        <//>
      `
    }
  `;
}

function TooLargeToDraw({ fragment }) {
  return html`
    <p class="hint">
      A graph shows up to ${MOST_IN_A_SMALL_ONE} classes, and this result has ${number(fragment.counts.classes)}. Use
      the tree, or carve a smaller topic.
    </p>
  `;
}

/** It opens the way to most of the focus classes, or in a small result every way. A class opens only once. */
function Hierarchy({ fragment, explain }) {
  const source = useMemo(() => {
    const helpers = new Set(iris(fragment.helpers));
    const [opened, isSmall] = [new Set(), fragment.counts.classes <= MOST_IN_A_SMALL_ONE];
    return {
      key: fragment.id,
      level: (parent, window, signal) =>
        get(`${fragment.path}/hierarchy`, { ...window, parent: parent?.iri, order: "requested" }, signal),
      startsOpen: (term, place) =>
        term.requested_below > 0 && (isSmall || place === 0) && !opened.has(term.iri) && opened.add(term.iri),
      line: (term) => html`
        <span class=${term.requested ? "focus" : "supporting"}>
          <${helpers.has(term.iri) ? Named : TermLink} term=${term} />
        </span>
        ${
          helpers.has(term.iri) &&
          html`
            <span class="badge warn">helper</span>
          `
        }
        ${
          term.requested_below > 0 &&
          html`
            <span class="badge" title="Focus classes below it">${number(term.requested_below)}</span>
          `
        }
        <${Why} about=${nameOf(term)} onClick=${() => explain(term)} />
      `,
    };
  }, [fragment]);
  return html`
    <p class="hint">
      <span class="focus">Focus classes</span>
      are the topic. The rest support their definitions. A number counts the focus classes below.
    </p>
    <${Tree} source=${source} empty="It has no classes." />
  `;
}

function Graph({ fragment }) {
  const drawn = useAnswer(fragment.id, async (signal) => {
    const [{ Drawing }, { graphs }] = await Promise.all([
      import("./graph.js"),
      get(`${fragment.path}/content`, { format: "json" }, signal),
    ]);
    return html`
      <${Drawing} graph=${graphs[0]} focus=${new Set(iris(fragment.signature))} />
    `;
  });
  return html`
    <${Answer} to=${drawn}>${(drawing) => drawing}<//>
  `;
}

const Axioms = ({ fragment, explain }) => html`
  <${AxiomList}
    path=${`${fragment.path}/axioms`}
    explain=${explain}
    empty="It has no logical axioms: nothing links these terms."
  />
`;
