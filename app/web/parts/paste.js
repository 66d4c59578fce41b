// A box that takes terms one by one, as a pasted list or as a file, and says what became of each row.

import { get, termFile } from "../api.js";
import { useAction } from "../hooks.js";
import { html, useRef, useState } from "../html.js";
import { count, nameOf } from "../words.js";
import { Matches, Problem, UNMATCHED } from "./answers.js";
import { TermBox } from "./combobox.js";
import { Button, FileButton } from "./controls.js";

const MOST_ROWS = 200;
const SEARCHED_ROWS = 30;
const LONGEST_QUERY = 200;
const HARMLESS = {
  title: "is a title.",
  header: "is the header.",
  comment: "is a comment.",
  inactive: "is inactive.",
};

/** The terms of a file, and a line with near matches for each row that needs a look. */
async function read(topic, content, column) {
  const found = await topic.resolve({ term_files: [await termFile(content, column)] });
  const obsolete = new Set(found.deprecated.map(({ term }) => term.iri));
  async function skipped({ line, text, reason }, place) {
    const q = text.replace(/^[^,]*, /, "").slice(0, LONGEST_QUERY);
    const near =
      !(reason in HARMLESS) && place < SEARCHED_ROWS && (await get(`${topic.path}/terms`, { q, limit: 2 }));
    return { text: `Row ${line}, “${text}”, ${HARMLESS[reason] ?? reason}`, matches: near.items };
  }
  const rows = [
    ...found.unmatched.map(({ term, reason, matches }) => ({
      text: `“${term}” ${UNMATCHED[reason]}.`,
      matches,
    })),
    ...found.deprecated.map(({ term, replaced_by: heirs, consider }) => ({
      text: `“${nameOf(term)}” is obsolete, and was left out.`,
      matches: [...heirs, ...consider],
      lead: "Take instead",
    })),
    ...found.warnings.filter((text) => !text.includes(" is deprecated")).map((text) => ({ text })),
    ...(await Promise.all(found.skipped.map(skipped))),
  ];
  return { terms: found.terms.filter(({ iri }) => !obsolete.has(iri)), rows };
}

export function TermEntry({ topic, onTerms, ...rest }) {
  const [report, setReport] = useState(null);
  const given = useRef();
  const reading = useAction(async (content, column) => {
    given.current = content;
    setReport(null);
    const { terms, rows } = await read(topic, content, column);
    if (terms.length) await onTerms(terms);
    setReport({ added: terms.length, rows });
  });

  function mend(row, term) {
    onTerms([term]);
    setReport(({ added, rows }) => ({ added: added + 1, rows: rows.filter((other) => other !== row) }));
  }

  const columnChoice = (column) => html`
    <${Button} onClick=${() => reading.run(given.current, column)}>Take ${column}<//>
  `;
  const line = (row) => html`
    <li>
      ${row.text}
      <${Matches} matches=${row.matches} lead=${row.lead} onMatch=${(term) => mend(row, term)} />
    </li>
  `;
  return html`
    <div class="entry">
      <${TermBox}
        path=${topic.path}
        placeholder="Search, or paste a list"
        onPick=${(term) => onTerms([term])}
        onList=${reading.run}
        ...${rest}
      />
      <${FileButton}
        label=${`${rest.label} from a file`}
        title="A term file, a table or a spreadsheet"
        onFile=${reading.run}
      >
        File…
      <//>
    </div>
    <${Problem} error=${reading.error}>
      <div class="row">${reading.error?.columns?.map(columnChoice)}</div>
    <//>
    ${
      report &&
      html`
        <div class="notice" role="status">
          <header>
            <strong>Added ${count(report.added, "term")}.</strong>
            <${Button} class="link" onClick=${() => setReport(null)}>Dismiss<//>
          </header>
          ${
            report.rows.length > 0 &&
            html`
              <ul class="rows" tabindex="0" aria-label="Rows that need a look">
                ${report.rows.slice(0, MOST_ROWS).map(line)}
                ${
                  report.rows.length > MOST_ROWS &&
                  html`
                    <li>And ${count(report.rows.length - MOST_ROWS, "more row")}.</li>
                  `
                }
              </ul>
            `
          }
        </div>
      `
    }
  `;
}
