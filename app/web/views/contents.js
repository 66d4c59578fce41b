// Inside a result: its tree, its graph, its axioms, and why each is there.

import { get } from "../api.js";
import { useAnswer } from "../hooks.js";
import { html, useMemo, useState } from "../html.js";
import { Answer, Button, Dialog, GrowingList, Switch } from "../parts/controls.js";
import { Manchester, Named, TermLink } from "../parts/terms.js";
import { Tree } from "../parts/tree.js";
import { change } from "../state.js";
import { nameOf, number } from "../words.js";
import { Reason } from "./review.js";

const MOST_IN_A_SMALL_ONE = 80;
const ENDINGS = {
  unconditional: "That axiom is needed whichever terms are asked for.",
  unconnected: "No logical axiom leads to it from a focus term.",
};

export function Contents({ topic, now, fragment }) {
  const [subject, explain] = useState(null);
  const parts = {
    tree: "Tree",
    ...(fragment.counts.classes <= MOST_IN_A_SMALL_ONE && { graph: "Graph" }),
    axioms: "Axioms",
  };
  const part = now.shows in parts ? now.shows : "tree";
  const Part = { tree: Hierarchy, graph: Graph, axioms: Axioms }[part];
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

const Why = ({ about, ...rest }) => html`
  <${Button} class="why" aria-label=${`Why is ${about} here?`} ...${rest}>why?<//>
`;

/** It opens the way to most of the focus classes, or in a small result every way. A class opens only once. */
function Hierarchy({ fragment, explain }) {
  const source = useMemo(() => {
    const helpers = new Set(fragment.helpers.map(({ iri }) => iri));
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
      are the topic. The rest support their definitions.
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
      <${Drawing} graph=${graphs[0]} focus=${new Set(fragment.signature.map(({ iri }) => iri))} />
    `;
  });
  return html`
    <${Answer} to=${drawn}>${(drawing) => drawing}<//>
  `;
}

const AxiomList = ({ path, about, empty, explain }) => html`
  <${GrowingList}
    class="axioms"
    of=${[path, about]}
    empty=${empty}
    load=${(window, signal) => get(path, { ...about, ...window }, signal)}
  >
    ${(axiom) => html`
      <li>
        <${Manchester} text=${axiom.manchester} />
        ${
          explain &&
          html`
            <${Why} about="this" onClick=${() => explain(axiom)} />
          `
        }
      </li>
    `}
  <//>
`;

const Axioms = ({ fragment, explain }) => html`
  <${AxiomList}
    path=${`${fragment.path}/axioms`}
    explain=${explain}
    empty="It has no logical axioms: nothing links these terms."
  />
`;

function AxiomReasons({ fragment, subject }) {
  const about = { axiom: subject.id };
  if (fragment.method !== "interpolant")
    return html`
      <${Chain} fragment=${fragment} about=${about} />
    `;
  return html`
    <p><${Manchester} text=${subject.manchester} /></p>
    <h3>follows from these axioms of the source</h3>
    <${AxiomList} path=${`${fragment.path}/sources`} about=${about} />
  `;
}

function TermReasons({ topic, fragment, subject }) {
  const about = { term: subject.iri };
  const helper = fragment.helpers.find(({ iri }) => iri === subject.iri);
  const cause = helper
    ? html`
        <p>
          It stands in for
          <${Named} term=${helper.stands_for} />
          , which could not be left out without a loss.
        </p>
      `
    : subject.requested
      ? html`
          <${Choice} topic=${topic} selection=${fragment.parameters.selection} term=${subject} />
        `
      : html`
          <${Chain} fragment=${fragment} about=${about} />
        `;
  return html`
    ${cause}
    <h3>Axioms that mention it</h3>
    <${AxiomList} path=${`${fragment.path}/axioms`} about=${about} empty="None." />
  `;
}

/** How a focus term came to be chosen. */
function Choice({ topic, selection, term }) {
  const given =
    !selection || selection.include.includes(term.iri)
      ? "It was in the list of terms."
      : selection.seeds.includes(term.iri)
        ? "It was a seed."
        : selection.accepted.includes(term.iri) && "It was accepted in review.";
  const ranked = useAnswer(!given && term.iri, async () => {
    const { size, threshold, include, exclude, ...ranking } = selection;
    const { terms } = await topic.ask("signature", { ...selection, include: [], exclude: [] });
    const offset = Math.max(
      terms.findIndex(({ iri }) => iri === term.iri),
      0,
    );
    return { ...(await topic.ask("rank", { ...ranking, offset, limit: 1 })).items[0], offset };
  });
  if (given)
    return html`
      <p>${given}</p>
    `;
  return html`
    <${Answer} to=${ranked}>
      ${(found) =>
        found.iri === term.iri
          ? html`
              <p>The ranking put it in place ${number(found.offset + 1)}.</p>
              <${Reason} term=${found} />
            `
          : html`
              <p>The ranking put it in the topic.</p>
            `}
    <//>
  `;
}

function Chain({ fragment, about }) {
  const found = useAnswer(about, (signal) => get(`${fragment.path}/why`, about, signal));
  const link = ({ axiom, because }) => html`
    <li>
      <${Manchester} text=${axiom.manchester} />
      ${
        because &&
        html`
          <p class="hint">
            is here because of
            <bdi>${nameOf(because)}</bdi>
          </p>
        `
      }
    </li>
  `;
  return html`
    <${Answer} to=${found}>
      ${({ reason, chain, requested }) => html`
        <ol class="chain">
          ${chain.map(link)}
        </ol>
        <p>
          ${
            ENDINGS[reason] ??
            html`
              <strong>${nameOf(requested)}</strong>
              is a focus term.
            `
          }
        </p>
      `}
    <//>
  `;
}
