// How terms and axioms are shown.

import { html } from "../html.js";
import { linkTo } from "../state.js";
import { keyOf, nameOf, shortened } from "../words.js";

const LONGEST_NAME = 160;
const QUOTED_OR_WORD = /('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|<[^\s<>]+>|[^\s(){}[\],]+)/;
export const KEYWORDS = new Set("and or not some only value min max exactly inverse Self o".split(" "));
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
  <a class="term-link" href=${linkTo({ term: keyOf(term) })} ...${rest}><${Named} term=${term} /></a>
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
    return /^'.+'$/s.test(part) ? `‘${part.slice(1, -1).replace(/\\(.)/g, "$1")}’` : part;
  };
  return html`
    <span class="manchester">${text.split(QUOTED_OR_WORD).map(marked)}</span>
  `;
}

/** In "knows som Man" the whole is read as one unknown name. This names the word that is at fault. */
export function misspeltKeyword(name) {
  const letters = (word) => [...word].sort().join("");
  const isSlipFor = (word, keyword) =>
    letters(word) === letters(keyword) ||
    [
      [word, keyword],
      [keyword, word],
    ].some(([long, short]) => [...long].some((_, at) => long.slice(0, at) + long.slice(at + 1) === short));
  for (const word of name.split(/\s+/).slice(1, -1)) {
    const meant = ["and", "some", "only", "value", "exactly"].find(
      (keyword) => word.length > 2 && isSlipFor(word.toLowerCase(), keyword),
    );
    if (meant && meant !== word) return `“${word}” is no keyword. Did you mean “${meant}”?`;
  }
  return null;
}

export const isOneName = (expression) =>
  !expression.split(QUOTED_OR_WORD).some((part) => KEYWORDS.has(part) || /^[\s(){}]*[({]/.test(part));
