// A tree whose levels are fetched as they are opened.

import { html, useLayoutEffect, useRef, useState } from "../html.js";
import { nameOf } from "../words.js";
import { GrowingList } from "./answers.js";
import { Button } from "./controls.js";

/**
 * `source` has `key`, `level(parent, window, signal)` for a page of children or, with no parent, of roots,
 * `line(term)` to show one, and `startsOpen(term, place)`. A term's `children` is their number.
 * `revealed`, if given, maps the IRIs on the way to a term to `{isGoal}`. Each new entry opens or shows its line.
 */
export const Tree = ({ source, parent, ...rest }) => html`
  <${GrowingList}
    class="tree"
    of=${[source.key, parent?.iri]}
    version=${source.revealed?.size}
    ...${rest}
    load=${(...request) => source.level(parent, ...request)}
  >
    ${(term, place) => html`
      <${Branch} key=${term.iri} source=${source} term=${term} place=${place} />
    `}
  <//>
`;

function Branch({ source, term, place }) {
  const [isOpen, setOpen] = useState(() => term.children > 0 && Boolean(source.startsOpen?.(term, place)));
  // Opened on the way to a term, it shows only that way, or siblings would push the term's ancestors from view.
  const [isPruned, setPruned] = useState(false);
  const line = useRef();
  const revealing = source.revealed?.get(term.iri);
  useLayoutEffect(() => {
    if (revealing?.isGoal) line.current.scrollIntoView({ block: "nearest" });
    else if (revealing && !isOpen) (setOpen(true), setPruned(true));
  }, [revealing]);
  const toggle = html`
    <${Button}
      class="twisty"
      aria-expanded=${isOpen}
      aria-label=${`Below ${nameOf(term)}`}
      onClick=${() => (setOpen(!isOpen), setPruned(false))}
    />
  `;
  return html`
    <li>
      <div class="line" ref=${line}>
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
          <${Tree} source=${source} parent=${term} start=${isPruned ? 0 : undefined} />
        `
      }
    </li>
  `;
}
