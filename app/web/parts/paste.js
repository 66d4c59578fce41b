// A box that takes terms one by one, as a pasted list or as a file, and says what became of each row.

import { get, termFile } from "../api.js";
import { useAction } from "../hooks.js";
import { html, useRef, useState } from "../html.js";
import { count, explained, nameOf, without } from "../words.js";
import { Matches, Problem, UNMATCHED } from "./answers.js";
import { TermBox } from "./combobox.js";
import { Button, FileButton } from "./controls.js";

const MOST_ROWS = 200;
const SEARCHED_ROWS = 30;
const MOST_MATCHES = 3;
const LONGEST_QUERY = 200;
const HARMLESS = {
  title: "is a title.",
  header: "is the header.",
  comment: "is a comment.",
  inactive: "is inactive.",
};

/** The terms of a file or a text, and a line with near matches for each row that needs a look. */
async function read(topic, content, column) {
  const found = await topic.resolve({ term_files: [await termFile(content, column)] });
  const pasted =
    typeof content === "string" ? content.split(/\r\n?|\n/).map((line) => line.split(/\s*[\t,;]\s*/)) : [];
  const search = async (q, place) =>
    q && place < SEARCHED_ROWS
      ? (await get(`${topic.path}/terms`, { q: q.slice(0, LONGEST_QUERY), limit: 2 })).items
      : [];

  // The label beside a mistyped id says more of what was meant than the ids that look like it.
  async function unmatched({ term, reason, matches }, place) {
    const row = place < MOST_ROWS ? pasted.findIndex((cells) => cells.includes(term)) : -1;
    const named = await search(pasted[row]?.[pasted[row].indexOf(term) + 1], place);
    return {
      text: `${row < 0 ? "" : `Row ${row + 1}: `}“${term}” ${UNMATCHED[reason]}.`,
      matches: named.length ? named : matches.slice(0, MOST_MATCHES),
    };
  }
  const faulty = async ({ line, text, reason }, place) => ({
    text: `Row ${line}, “${text}”, ${reason}`,
    matches: await search(text.replace(/^[^,]*, /, ""), place),
  });
  const obsolete = ({ term, replaced_by: heirs, consider }) => ({
    text: `“${nameOf(term)}” is obsolete, and was left out.`,
    matches: [...heirs, ...consider],
    lead: "Take instead",
  });

  const { harmless = [], faults = [] } = Object.groupBy(found.skipped, ({ reason }) =>
    reason in HARMLESS ? "harmless" : "faults",
  );
  const rows = await Promise.all([
    ...found.unmatched.map(unmatched),
    ...faults.map(faulty),
    ...found.deprecated.map(obsolete),
    ...found.warnings
      .filter((text) => !text.includes(" is deprecated"))
      .map((detail) => ({ text: explained({ detail }) })),
    ...harmless.map(({ line, text, reason }) => ({ text: `Row ${line}, “${text}”, ${HARMLESS[reason]}` })),
  ]);
  return {
    terms: without(
      found.terms,
      found.deprecated.map(({ term }) => term),
    ),
    rows,
  };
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
            <span>
              <strong>Added ${count(report.added, "term")}.</strong>
              ${report.rows.length > 0 && `${count(report.rows.length, "note")}:`}
            </span>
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
