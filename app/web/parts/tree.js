// A tree whose levels are fetched as they are opened.

import { html, useState } from "../html.js";
import { nameOf } from "../words.js";
import { Button, GrowingList } from "./controls.js";

/**
 * `source` has `key`, `level(parent, window, signal)` for a page of children or, with no parent, of roots,
 * `line(term)` to show one, and `startsOpen(term, place)`. A term's `children` is their number.
 */
export const Tree = ({ source, parent, empty }) => html`
  <${GrowingList}
    class="tree"
    of=${[source.key, parent?.iri]}
    empty=${empty}
    load=${(...request) => source.level(parent, ...request)}
  >
    ${(term, place) => html`
      <${Branch} key=${term.iri} source=${source} term=${term} place=${place} />
    `}
  <//>
`;

function Branch({ source, term, place }) {
  const [isOpen, setOpen] = useState(() => term.children > 0 && Boolean(source.startsOpen?.(term, place)));
  const toggle = html`
    <${Button}
      class="twisty"
      aria-expanded=${isOpen}
      aria-label=${`Below ${nameOf(term)}`}
      onClick=${() => setOpen(!isOpen)}
    />
  `;
  return html`
    <li>
      <div class="line">
        ${
          term.children
            ? toggle
            : html`
                <span class="twisty" />
              `
        }${source.line(term)}
      </div>
      ${
        isOpen &&
        html`
          <${Tree} source=${source} parent=${term} />
        `
      }
    </li>
  `;
}
