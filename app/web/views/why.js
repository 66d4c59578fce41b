// Why a term or an axiom is in a result.

import { get } from "../api.js";
import { useAnswer } from "../hooks.js";
import { html } from "../html.js";
import { Answer, GrowingList } from "../parts/answers.js";
import { Button } from "../parts/controls.js";
import { Manchester, Named } from "../parts/terms.js";
import { Reason } from "../parts/verdicts.js";
import { nameOf, number } from "../words.js";

const ENDINGS = {
  unconditional: "That axiom is needed whichever terms are asked for.",
  unconnected: "No logical axiom leads to it from a focus term.",
};

export const Why = ({ about, ...rest }) => html`
  <${Button} class="why" aria-label=${`Why is ${about} here?`} ...${rest}>why?<//>
`;

export const AxiomList = ({ path, about, empty, explain }) => html`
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

export function AxiomReasons({ fragment, subject }) {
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

export function TermReasons({ topic, fragment, subject }) {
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
