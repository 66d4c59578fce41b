// Any number of terms, with a filter. Only the rows in view are in the page.

import { html, useMemo, useState } from "../html.js";
import { count, keyOf, nameOf } from "../words.js";
import { Button } from "./controls.js";
import { TermLink } from "./terms.js";

const ROW = 34;
const SPARE_ROWS = 12;
const FILTERED_FROM = 12;

/** `note(term)` is shown beside a term. `onRemove(terms)`, if given, gets a row's term or all that match. */
export function TermList({ terms, label, note, onRemove, Remover = Button, rows = 12 }) {
  const [filter, setFilter] = useState("");
  const [top, setTop] = useState(0);
  const matching = useMemo(() => {
    const words = filter.toLowerCase().split(/\s+/);
    return terms.filter((term) =>
      words.every((word) => `${nameOf(term)} ${keyOf(term)}`.toLowerCase().includes(word)),
    );
  }, [terms, filter]);
  const first = Math.max(Math.min(Math.floor(top / ROW), matching.length - rows) - SPARE_ROWS, 0);

  function remove(event, term) {
    const row = event.currentTarget.closest("li");
    if (!event.detail)
      (row.nextElementSibling ?? row.previousElementSibling)?.querySelector("button").focus();
    onRemove([term]);
  }

  const row = (term, place) => html`
    <li
      key=${term.iri + term.kind}
      style=${{ top: (first + place) * ROW, height: ROW }}
      aria-posinset=${first + place + 1}
      aria-setsize=${matching.length}
    >
      <${TermLink} term=${term} />
      <span class="hint">${note?.(term)}</span>
      ${
        onRemove &&
        html`
          <${Remover}
            class="quiet"
            aria-label=${`Remove ${nameOf(term)}`}
            onClick=${(event) => remove(event, term)}
          >
            ×
          <//>
        `
      }
    </li>
  `;

  // Half a row shows that there are more, where scroll bars are hidden.
  return html`
    <div class="term-list">
      ${
        (filter || terms.length >= FILTERED_FROM) &&
        html`
          <div class="row">
            <input
              type="search"
              placeholder="Filter"
              aria-label=${`Filter ${label}`}
              value=${filter}
              onInput=${(event) => setFilter(event.target.value)}
            />
            ${
              filter &&
              html`
                <span class="hint" role="status">${count(matching.length, "match")}</span>
              `
            }
            ${
              onRemove &&
              filter &&
              matching.length > 1 &&
              html`
                <${Remover} onClick=${() => (onRemove(matching), setFilter(""))}>Remove these<//>
              `
            }
          </div>
        `
      }
      <div
        class="scroller"
        style=${{ maxHeight: (rows + 0.5) * ROW }}
        onScroll=${(event) => setTop(event.target.scrollTop)}
      >
        <ul aria-label=${label} style=${{ height: matching.length * ROW }}>
          ${matching.slice(first, first + rows + 2 * SPARE_ROWS).map(row)}
        </ul>
      </div>
    </div>
  `;
}
