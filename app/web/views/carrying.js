// Carrying a term set to another release, with its changes shown first.

import { ask, EVERYTHING, get, store } from "../api.js";
import { useAction, useAnswer } from "../hooks.js";
import { html, useState } from "../html.js";
import { Answer, Problem } from "../parts/answers.js";
import { Button, Select, Writer } from "../parts/controls.js";
import { Table } from "../parts/tables.js";
import { Named } from "../parts/terms.js";
import { change, NO_TOPIC } from "../state.js";
import { count, listed, nameOf, releaseOf, titleOf } from "../words.js";

export function Carrying({ topic: { ontology }, path, set }) {
  const [chosen, choose] = useState(null);
  const [isAsked, setAsked] = useState(false);
  const isRelease = ({ id, name, iri }) =>
    id !== ontology.id && ((name && name === ontology.name) || (iri && iri === ontology.iri));
  const others = useAnswer(ontology.id, async (signal) => {
    const { items } = await get("/v1/ontologies", { status: "ready", limit: EVERYTHING }, signal);
    return items.filter(isRelease).reverse();
  }).value;
  const target = chosen ?? others?.[0]?.id;
  const carried = useAnswer(isAsked && [target, set.revision], (signal, report) =>
    ask(`${path}/carry`, { ontology: target }, signal, report),
  );
  if (!target) return null;
  const choices = Object.fromEntries(
    others.map((other) => [other.id, `${titleOf(other)}, ${releaseOf(other)}`]),
  );
  return html`
    <section class="card" aria-label="Another release">
      <header>
        <h2>Carry it to another release</h2>
        <div class="row">
          <${Select} aria-label="Release" choices=${choices} value=${target} onChoose=${choose} />
          <${Button} onClick=${() => setAsked(true)}>See what would change<//>
        </div>
      </header>
      <${Answer} to=${carried}>
        ${(changes) => html`
          <${Changes} path=${path} ...${changes} />
        `}
      <//>
    </section>
  `;
}

function Changes({ path, target, revision, size, suggestions, ...changes }) {
  const accepting = useAction(async ({ target: form }) => {
    const add = new FormData(form).getAll("add");
    const { id } = await store(`${path}/carry/accept`, { ontology: target.id, revision, add });
    change({ ...NO_TOPIC, ontology: target.id, open: id, term: null });
  });
  const row = (term, what) => [
    html`
      <${Named} term=${term} />
    `,
    what,
  ];
  const rows = [
    ...changes.merged.map(({ term, into }) => row(term, `Merged into ${nameOf(into)}`)),
    ...changes.obsoleted.map(({ term, replaced_by: heirs, consider }) =>
      row(
        term,
        heirs.length
          ? `Obsolete, replaced by ${listed(heirs.map(nameOf))}`
          : ["Obsolete, and left out", listed(consider.map(nameOf))].filter(Boolean).join("; consider "),
      ),
    ),
    ...changes.missing.map((term) => row(term, "Not in that release")),
    ...changes.entered.map((term) => row(term, "Newly under its rule")),
    ...changes.left.map((term) => row(term, "No longer under its rule")),
    ...changes.relabelled.map(({ term, previous_label: label }) =>
      row(term, label ? `Relabelled: was “${label}”` : "Now has a label"),
    ),
    ...suggestions.map((term) =>
      row(
        term,
        html`
          <label>
            <input type="checkbox" name="add" value=${term.iri} />
            Add it: new, and ${term.reason || "near the set"}
          </label>
        `,
      ),
    ),
  ];
  return html`
    <form class="answer" onSubmit=${accepting.run}>
      ${
        rows.length
          ? html`
              <div class="contents" tabindex="0"><${Table} header=${["Term", "Change"]} rows=${rows} /></div>
            `
          : html`
              <p>Nothing would change.</p>
            `
      }
      <div class="row">
        <${Writer} type="submit" class="primary">Make the set there<//>
        <span class="hint">It would have ${count(size, "term")}. This one stays as it is.</span>
      </div>
      <${Problem} error=${accepting.error} />
    </form>
  `;
}
