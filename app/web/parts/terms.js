// How terms and axioms are shown.

import { KEYWORDS, QUOTED_OR_WORD, readable } from "../expressions.js";
import { html } from "../html.js";
import { linkTo, state } from "../state.js";
import { keyOf, nameOf, shortened } from "../words.js";

const LONGEST_NAME = 160;
const CONNECTIVES = new Set(
  `SubClassOf EquivalentTo DisjointWith DisjointUnionOf SubPropertyOf SubPropertyChain InverseOf Domain Range
  Type Types Facts SameAs DifferentFrom HasKey Characteristics DisjointClasses EquivalentClasses
  DifferentIndividuals Transitive Functional InverseFunctional Symmetric Asymmetric Reflexive Irreflexive
  Rule`.split(/\s+/),
);

/** The label, and then the identifier. */
export const Named = ({ term }) => html`
  <span class="term" title=${`${nameOf(term)}\n${term.iri}`}>
    <bdi>${shortened(nameOf(term), LONGEST_NAME)}</bdi>
    ${
      term.label &&
      term.curie &&
      html`
        <span class="curie">${term.curie}</span>
      `
    }
  </span>
`;

/** Opens the term's panel. */
export const TermLink = ({ term, ...rest }) => html`
  <a
    class="term-link"
    href=${linkTo({ term: keyOf(term) })}
    aria-current=${[keyOf(term), term.iri].includes(state.value.term) || null}
    ...${rest}
  >
    <${Named} term=${term} />
  </a>
`;

/** Manchester syntax, with its keywords marked and its names as they are read. */
export function Manchester({ text }) {
  const marked = (part) => {
    if (CONNECTIVES.has(part.replace(/:$/, "")))
      return html`
        <span class="connective">${part}</span>
      `;
    if (KEYWORDS.has(part))
      return html`
        <span class="keyword">${part}</span>
      `;
    return readable(part);
  };
  return html`
    <span class="manchester">${text.split(QUOTED_OR_WORD).map(marked)}</span>
  `;
}
