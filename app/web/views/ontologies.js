// The uploaded ontologies, and the place to drop another.

import { EVERYTHING, get, isUnfinished, remove, store } from "../api.js";
import { useAction, useAnswer, usePolling } from "../hooks.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "../html.js";
import { Answer, Problem, Progress } from "../parts/answers.js";
import { Button, mayWrite, Select, Writer } from "../parts/controls.js";
import { Deletion } from "../parts/dialogs.js";
import { arrived, dismiss, droppedEntries, fileEntry, noteUploads, sendAll, sending } from "../uploads.js";
import { count, dateOf, number, releaseOf, SYNTAXES, titleOf } from "../words.js";

/** The same bytes would fail again for any other cause. */
const WORTH_RETRYING = [
  "missing_import",
  "job_crashed",
  "job_timed_out",
  "out_of_memory",
  "disk_full",
  "internal_error",
];

async function uploads(signal) {
  const { items } = await get("/v1/ontologies", { limit: EVERYTHING }, signal);
  noteUploads(items);
  const names = items.map(({ name }) => name).filter(Boolean);
  const shared = [...new Set(names.filter((name, place) => names.indexOf(name) < place))];
  const meant = await Promise.all(
    shared.map((name) => get(`/v1/ontologies/${encodeURIComponent(name)}`, {}, signal)),
  );
  return items.reverse().map((ontology) => ({
    ...ontology,
    hasNamesake: shared.includes(ontology.name),
    isMeant: meant.some(({ id }) => id === ontology.id),
  }));
}

export function Ontologies() {
  const latest = arrived.use();
  const list = useAnswer([latest, sending.use().length], uploads);
  usePolling(list, list.last?.some(isUnfinished));
  const card = (ontology) => html`
    <${Upload}
      key=${ontology.id}
      ontology=${ontology}
      arrival=${latest?.id === ontology.id && latest}
      onChange=${list.again}
    />
  `;
  return html`
    <div class="library">
      <h1>Ontologies</h1>
      ${
        mayWrite.use() &&
        html`
          <${DropZone} />
        `
      }
      ${sending.value.map(
        (entry) => html`
          <${Sending} entry=${entry} ...${entry} />
        `,
      )}
      <${Answer} to=${{ ...list, busy: list.busy && !list.last }} keep>
        ${(items) =>
          items.length
            ? items.map(card)
            : html`
                <p class="hint">Nothing has been uploaded yet.</p>
              `}
      <//>
    </div>
  `;
}

function DropZone() {
  const [isOver, setOver] = useState(false);
  // On the whole window, since a file dropped beside the zone would replace the page.
  useLayoutEffect(() => {
    const listening = new AbortController();
    const listener = (event) => {
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop") sendAll(droppedEntries(event.dataTransfer));
    };
    for (const type of ["dragover", "dragleave", "drop"])
      addEventListener(type, listener, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  function choose({ target }) {
    sendAll([...target.files].map(fileEntry));
    target.value = "";
  }
  return html`
    <label class="drop-zone ${isOver ? "over" : ""}">
      <input class="unseen" type="file" multiple aria-label="Upload an ontology" onChange=${choose} />
      <strong>Drop an ontology here, or choose a file</strong>
      <span>
        Any OWL syntax, OBO or SNOMED CT’s RF2. Plain or packed, alone, with its imports, or as a folder.
      </span>
    </label>
  `;
}

const Sending = ({ entry, name, progress, error }) => html`
  <article class="card" aria-label=${name}>
    <header>
      <h2>${name}</h2>
      ${
        error &&
        html`
          <div class="row">
            <${Button} class="quiet" onClick=${() => sendAll([entry])}>Send again<//>
            <${Button} class="quiet" onClick=${() => dismiss(entry)}>Dismiss<//>
          </div>
        `
      }
    </header>
    ${
      progress &&
      html`
        <${Progress} of=${progress} />
      `
    }
    <${Problem} error=${error} />
  </article>
`;

function Upload({ ontology, arrival, onChange }) {
  const { id, status, error, warnings = [] } = ontology;
  const [path, title] = [`/v1/ontologies/${id}`, titleOf(ontology)];
  const element = useRef();
  useEffect(() => void (arrival && element.current.scrollIntoView({ block: "nearest" })), [arrival]);
  const action = useAction((act) => act().finally(onChange));
  const step = (text, act) => html`
    <${Writer} class="quiet" onClick=${() => action.run(act)}>${text}<//>
  `;
  const reread = (options) => async () => {
    await store(`${path}/reread`, undefined, options);
    await remove(path);
  };
  const roots = Object.fromEntries([["", "Choose…"], ...(error?.files ?? []).map((file) => [file, file])]);
  const syntax = ontology.syntax && (SYNTAXES[ontology.syntax] ?? ontology.syntax.toUpperCase());
  const warning = ({ detail, count: times, samples }) => html`
    <li>
      ${detail} (${number(times)}×)
      <ul class="samples">
        ${samples.slice(0, 3).map(
          (sample) => html`
            <li>${sample}</li>
          `,
        )}
      </ul>
    </li>
  `;

  return html`
    <article class="card" aria-label=${title} ref=${element}>
      <header>
        <h2>
          ${
            status === "ready"
              ? html`
                  <a href=${`#ontology=${id}`}>${title}</a>
                `
              : title
          }
          ${
            ontology.hasNamesake &&
            html`
              <span class="badge">${releaseOf(ontology)}</span>
            `
          }
          ${
            ontology.isMeant &&
            html`
              <span class="badge good">the name means this one</span>
            `
          }
        </h2>
        <div class="row">
          ${isUnfinished(ontology) && step("Cancel", () => store(`${path}/cancel`))}
          ${error?.code === "missing_import" && step("Go on without them", reread({ imports: "ignore" }))}
          ${(status === "cancelled" || WORTH_RETRYING.includes(error?.code)) && step("Try again", () => store(`${path}/retry`))}
          ${
            !isUnfinished(ontology) &&
            html`
              <${Deletion}
                what=${`${title} (${releaseOf(ontology)})`}
                loses="Its results, term sets and committees are deleted with it."
                onDelete=${() => remove(path, { cascade: true }).then(onChange)}
              />
            `
          }
        </div>
      </header>
      ${
        arrival?.isRepeat &&
        html`
          <p class="notice" role="status">Already uploaded: this is the same file.</p>
        `
      }
      ${
        ontology.counts &&
        html`
          <p>${counted(ontology.counts)}</p>
        `
      }
      <p class="hint">
        ${[ontology.version_iri ?? ontology.iri, syntax, dateOf(ontology)].filter(Boolean).join(" · ")}
      </p>
      ${
        isUnfinished(ontology) &&
        html`
          <${Progress} of=${ontology} />
        `
      }
      ${
        status === "cancelled" &&
        html`
          <p class="hint">Cancelled.</p>
        `
      }
      <${Problem} error=${action.error ?? error} />
      ${
        error?.code === "ambiguous_root" &&
        html`
          <${Select}
            aria-label="The file to load"
            choices=${roots}
            onChoose=${(root) => action.run(reread({ root }))}
          />
        `
      }
      ${
        warnings.length > 0 &&
        html`
          <details class="warnings">
            <summary>${count(warnings.length, "warning")}</summary>
            <ul>
              ${warnings.map(warning)}
            </ul>
          </details>
        `
      }
    </article>
  `;
}

function counted(counts) {
  const parts = [
    [counts.classes, "class"],
    [counts.object_properties + counts.data_properties, "property"],
    [counts.individuals, "individual"],
    [counts.logical_axioms, "logical axiom"],
  ];
  return parts
    .flatMap(([value, noun]) => (value ? count(value, noun).replaceAll(" ", "\u00a0") : []))
    .join(" · ");
}
