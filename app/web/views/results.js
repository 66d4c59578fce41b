// Every result that was made from this ontology, newest first.

import { get, isUnfinished, remove } from "../api.js";
import { useAnswer, usePolling } from "../hooks.js";
import { html } from "../html.js";
import { Answer } from "../parts/answers.js";
import { Button } from "../parts/controls.js";
import { Deletion } from "../parts/dialogs.js";
import { Table } from "../parts/tables.js";
import { change, linkTo, wholeNumber } from "../state.js";
import { count, dateOf, number } from "../words.js";
import { described, kindOf, Result } from "./result.js";

const PAGE = 20;

const isNamedBySeeds = ({ name, seeds }) => seeds.split(", ").every((seed) => name.includes(seed));

export function Results({ topic, now }) {
  // Links of the first release name a fragment by its kind.
  const id = now.open ?? now.module ?? now.interpolant;
  const close = () => change({ open: null, module: null, interpolant: null });
  return id
    ? html`
        <${Result} key=${id} topic=${topic} now=${now} id=${id} onClose=${close} />
      `
    : html`
        <${List} topic=${topic} now=${now} />
      `;
}

function List({ topic, now }) {
  const page = useAnswer([now.skip, topic.started.use()], async (signal) => {
    const list = (window) => get(`${topic.path}/fragments`, window, signal);
    const { total } = await list({ limit: 0 });
    const skip = Math.min(wholeNumber(now.skip) ?? 0, Math.max(total - 1, 0));
    const { items } = await list({
      offset: Math.max(total - skip - PAGE, 0),
      limit: Math.min(PAGE, total - skip),
    });
    return { total, skip, items: await Promise.all(items.reverse().map((each) => described(topic, each))) };
  });
  usePolling(page, page.last?.items.some(isUnfinished));
  const row = (fragment) => [
    html`
      <a href=${linkTo({ open: fragment.id })}><bdi>${fragment.name}</bdi></a>
      ${
        !isNamedBySeeds(fragment) &&
        html`
          <span class="hint">from ${fragment.seeds}</span>
        `
      }
    `,
    kindOf(fragment),
    fragment.counts
      ? `${count(fragment.counts.classes, "class")}, ${count(fragment.counts.logical_axioms, "axiom")}`
      : fragment.status,
    dateOf(fragment),
    html`
      <${Deletion}
        key=${fragment.id}
        what=${`the ${fragment.method} “${fragment.name}”`}
        onDelete=${() => remove(`/v1/fragments/${fragment.id}`, { cascade: true }).then(page.again)}
      />
    `,
  ];
  const table = ({ items, total, skip }) =>
    total
      ? html`
          <div class="card listing">
            <${Table} header=${["Name", "Kind", "Size", "Made", "Actions"]} rows=${items.map(row)} />
          </div>
          <footer class="row pager">
            <span class="hint">${number(skip + 1)}–${number(skip + items.length)} of ${number(total)}</span>
            <${Button}
              class="quiet"
              repeats
              disabled=${!skip}
              onClick=${() => change({ skip: Math.max(skip - PAGE, 0) || null })}
            >
              Newer
            <//>
            <${Button}
              class="quiet"
              repeats
              disabled=${skip + PAGE >= total}
              onClick=${() => change({ skip: skip + PAGE })}
            >
              Older
            <//>
          </footer>
        `
      : html`
          <p class="hint">Nothing has been carved from this ontology yet.</p>
        `;
  return html`
    <h1>Results</h1>
    <${Answer} to=${{ ...page, busy: !page.last }} keep>${table}<//>
  `;
}
