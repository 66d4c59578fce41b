// One term set as a document. Each edit is saved at once, can be undone, and names the revision that it saw.

import { download, get, remove, store } from "../api.js";
import { useAction, useAnswer } from "../hooks.js";
import { html, useMemo, useRef, useState } from "../html.js";
import {
  Answer,
  Button,
  Deletion,
  FileButton,
  mayWrite,
  Problem,
  Select,
  Writer,
} from "../parts/controls.js";
import { TermEntry } from "../parts/paste.js";
import { TermList } from "../parts/term-list.js";
import { Manchester } from "../parts/terms.js";
import { change, linkTo, state } from "../state.js";
import { byName, count, listed, nameOf, number } from "../words.js";
import { Carrying } from "./carrying.js";
import { NameInput, requireFreeName, takeSet } from "./term-sets.js";

const FORMATS = { txt: "ROBOT term file", csv: "CSV", fhir: "FHIR ValueSet" };

const iris = (terms) => terms.map(({ iri }) => iri);

function without(terms, others) {
  const gone = new Set(iris(others));
  return terms.filter(({ iri }) => !gone.has(iri));
}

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

/** `edit` queues the fields of a change, or a review `sheet`, so that quick ones all count and in their order. */
function useDocument(topic, path, first) {
  const [set, show] = useState(first);
  const [undos, setUndos] = useState([]);
  const [trouble, setTrouble] = useState(null);
  const [news, setNews] = useState(null);
  const [latest, queue] = [useRef(first), useRef(Promise.resolve())];

  function take(next) {
    topic.forgetAnswers();
    show((latest.current = next));
  }

  async function apply(wanted, isUndo) {
    const before = latest.current;
    try {
      const { sheet, force, ...fields } = wanted;
      take(
        await (sheet
          ? store(`${path}/review`, sheet, { method: "PATCH", force })
          : store(path, { ...fields, revision: before.revision }, { method: "PATCH" })),
      );
      const inverse = editBetween(latest.current, before);
      setUndos((all) => (isUndo ? all.filter((each) => each !== wanted) : [...all, inverse]));
      setTrouble(null);
      setNews(wanted.sheet && `The sheet ${changesBetween(before, latest.current) || "changed nothing"}.`);
    } catch (error) {
      const isStale = error.code === "stale_revision";
      if (isStale) take(await get(path));
      setTrouble({
        error,
        theirs: isStale && (changesBetween(before, latest.current) || "changed it"),
        again: () => edit({ ...wanted, force: Boolean(wanted.sheet) }, isUndo),
      });
    }
  }

  const edit = (wanted, isUndo) => (queue.current = queue.current.then(() => apply(wanted, isUndo)));
  const undoing = useAction(() => edit(undos.at(-1), true));
  return { set, edit, trouble, news, undo: undos.length > 0 && undoing.run };
}

const editBetween = (from, to) => ({
  add: iris(without(to.terms, from.terms)),
  reject: iris(without(to.rejected, from.rejected)),
  remove: iris(without([...from.terms, ...from.rejected], [...to.terms, ...to.rejected])),
  seeds: iris(to.seeds),
  name: to.name,
});

function changesBetween(before, after) {
  const [added, rejected] = [without(after.terms, before.terms), without(after.rejected, before.rejected)];
  const removed = without(before.terms, [...after.terms, ...rejected]);
  const changes = [
    added.length > 0 && `added ${listed(added.map(nameOf), 8)}`,
    removed.length > 0 && `removed ${listed(removed.map(nameOf), 8)}`,
    rejected.length > 0 && `rejected ${listed(rejected.map(nameOf), 8)}`,
    before.name !== after.name && `renamed it “${after.name}”`,
  ];
  return changes.filter(Boolean).join("; ");
}

function Editor({ topic, path, first }) {
  const { set, edit, trouble, news, undo } = useDocument(topic, path, first);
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

  async function erase() {
    await remove(path, { revision: set.revision });
    topic.forgetAnswers();
    change({ open: null, ...(state.value.set === set.id && { set: null }) });
  }

  return html`
    <section class="card" aria-label="Term set">
      <header>
        <h1>
          <bdi>${set.name}</bdi>
          <span class="badge">${count(set.size, "term")}</span>
        </h1>
        <div class="row">
          <${Button} class="primary" disabled=${!set.size} onClick=${() => takeSet(set.id, "carve")}>
            Carve it
          <//>
          <${Button} disabled=${!set.size} onClick=${() => takeSet(set.id, "terms")}>Find more like these<//>
          <${Writer} class="quiet" disabled=${!undo} onClick=${undo || null}>Undo<//>
          <${Deletion} what=${`the set “${set.name}”`} onDelete=${erase} />
        </div>
      </header>
      ${
        set.description &&
        html`
          <p class="hint">${set.description}</p>
        `
      }
      ${
        trouble?.theirs
          ? html`
              <p class="problem" role="alert">
                Someone else has ${trouble.theirs}. That is shown now, and your change was not made.
                <${Button} class="link" onClick=${trouble.again}>Make mine too<//>
              </p>
            `
          : html`
              <${Problem} error=${trouble?.error}>
                ${
                  trouble?.error.code === "conflicting_verdicts" &&
                  html`
                    <${Button} class="link" onClick=${trouble.again}>Overrule them<//>
                  `
                }
              <//>
            `
      }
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
              Read it back…
            <//>
          `
        }
        <form class="row renaming" onSubmit=${renaming.run}>
          <${NameInput} key=${set.name} aria-label="New name" defaultValue=${set.name} />
          <button disabled=${!isWritable}>Rename</button>
        </form>
      </div>
      <${Problem} error=${saving.error ?? sending.error ?? renaming.error} />
    </section>
    <${Carrying} topic=${topic} path=${path} set=${set} />
  `;
}
