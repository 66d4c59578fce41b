// One term set, open for editing.

import { download, get } from "../api.js";
import { useAction, useAnswer } from "../hooks.js";
import { html, useMemo, useState } from "../html.js";
import { Answer, Problem } from "../parts/answers.js";
import { Button, FileButton, mayWrite, NameInput, Select, Writer } from "../parts/controls.js";
import { Deletion } from "../parts/dialogs.js";
import { TermEntry } from "../parts/paste.js";
import { TermList } from "../parts/term-list.js";
import { Manchester } from "../parts/terms.js";
import { requireFreeName, takeSet, useDocument } from "../sets.js";
import { change, linkTo, state } from "../state.js";
import { byName, count, iris, number } from "../words.js";
import { Carrying } from "./carrying.js";

const INSISTING = { conflict_of_edits: "Make mine too", conflicting_verdicts: "Overrule them" };
const FORMATS = { txt: "ROBOT term file", csv: "CSV", fhir: "FHIR ValueSet" };

export function TermSet({ topic, id }) {
  const path = `/v1/term-sets/${encodeURIComponent(id)}`;
  const read = useAnswer(path, (signal) => get(path, {}, signal));
  return html`
    <a href=${linkTo({ open: null })}>← All term sets</a>
    <${Answer} to=${read}>
      ${(set) => html`
        <${Editor} topic=${topic} path=${path} first=${set} />
      `}
    <//>
  `;
}

function Editor({ topic, path, first }) {
  const { set, edit, erase, trouble, news, undo } = useDocument(topic, path, first);
  const [format, setFormat] = useState("txt");
  const isWritable = mayWrite.use();
  const terms = useMemo(() => byName(set.terms), [set]);
  const seeds = new Set(iris(set.seeds));
  const saving = useAction(() =>
    download(`${path}/content`, { format }, `${set.name}.${format.replace("fhir", "json")}`),
  );
  const sending = useAction(() => download(`${path}/review`, {}, `${set.name} review.xlsx`));
  const renaming = useAction(async ({ target }) => {
    const name = target.elements.title.value.trim();
    if (name === set.name) return;
    await requireFreeName(topic, name);
    await edit({ name });
  });

  const leave = () => change({ open: null, ...(state.value.set === set.id && { set: null }) });
  const insisting = INSISTING[trouble?.error.code];

  return html`
    <section class="card" aria-label="Term set">
      <header>
        <h1>
          <bdi>${set.name}</bdi>
          <span class="badge">${count(set.size, "term")}</span>
        </h1>
        <div class="row">
          <${Button} class="primary" disabled=${!set.size} onClick=${() => takeSet(topic, set.id, "carve")}>
            Carve it
          <//>
          <${Button} disabled=${!set.size} onClick=${() => takeSet(topic, set.id, "terms")}>
            Find more like these
          <//>
          <${Button} class="quiet" repeats disabled=${!undo} onClick=${undo || null}>Undo<//>
          <${Deletion} what=${`the set “${set.name}”`} onDelete=${() => erase().then(leave)} />
        </div>
      </header>
      ${
        set.description &&
        html`
          <p class="hint">${set.description}</p>
        `
      }
      <${Problem} error=${trouble?.error}>
        ${
          insisting &&
          html`
            <${Button} class="link" onClick=${trouble.again}>${insisting}<//>
          `
        }
      <//>
      ${
        news &&
        html`
          <p class="notice" role="status">${news}</p>
        `
      }
      ${
        set.rule &&
        html`
          <p class="hint">
            Its rule is
            <${Manchester} text=${set.rule} />
          </p>
        `
      }
      ${
        isWritable &&
        html`
          <${TermEntry}
            topic=${topic}
            label="Add a term"
            placeholder="Add a term, or paste a list"
            onTerms=${(added) => edit({ add: iris(added) })}
          />
        `
      }
      <${TermList}
        terms=${terms}
        label="Members"
        Remover=${Writer}
        note=${(term) => seeds.has(term.iri) && "seed"}
        onRemove=${(gone) => edit({ [set.rule ? "reject" : "remove"]: iris(gone) })}
      />
      ${
        set.rejected.length > 0 &&
        html`
          <details>
            <summary>Rejected (${number(set.rejected.length)})</summary>
            <${TermList}
              terms=${set.rejected}
              label="Rejected"
              rows=${6}
              Remover=${Writer}
              onRemove=${(freed) => edit({ remove: iris(freed) })}
            />
          </details>
        `
      }
      <div class="row">
        <${Select} aria-label="Format" choices=${FORMATS} value=${format} onChoose=${setFormat} />
        <${Button} onClick=${saving.run}>Download<//>
        <${Button} title="A spreadsheet with a column for verdicts" onClick=${sending.run}>Review sheet<//>
        ${
          isWritable &&
          html`
            <${FileButton} label="Read a review sheet back" onFile=${(sheet) => edit({ sheet })}>
              Read a sheet back…
            <//>
          `
        }
        <form class="row renaming" onSubmit=${renaming.run}>
          <${NameInput} key=${set.name} aria-label="New name" defaultValue=${set.name} />
          <${Writer} type="submit">Rename<//>
        </form>
      </div>
      <${Problem} error=${saving.error ?? sending.error ?? renaming.error} />
    </section>
    <${Carrying} topic=${topic} path=${path} set=${set} />
  `;
}
