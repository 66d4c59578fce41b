// The saved term sets.

import { EVERYTHING, get, store } from "../api.js";
import { useAction, useAnswer } from "../hooks.js";
import { html, useState } from "../html.js";
import { Answer, Problem } from "../parts/answers.js";
import { Button, NameInput, Writer } from "../parts/controls.js";
import { Table } from "../parts/tables.js";
import { requireFreeName, takeSet } from "../sets.js";
import { change, linkTo } from "../state.js";
import { count, dateOf, number } from "../words.js";
import { TermSet } from "./term-set.js";

const PAGE = 30;

export const TermSets = ({ topic, now }) =>
  now.open
    ? html`
        <${TermSet} key=${now.open} topic=${topic} id=${now.open} />
      `
    : html`
        <${List} topic=${topic} />
      `;

function List({ topic }) {
  const [filter, setFilter] = useState("");
  const [shown, setShown] = useState(PAGE);
  const sets = useAnswer(topic.path, (signal) =>
    get(`${topic.path}/term-sets`, { limit: EVERYTHING }, signal),
  );
  const creating = useAction(async ({ target }) => {
    const name = target.elements.title.value.trim();
    await requireFreeName(topic, name);
    change({ open: (await store(`${topic.path}/term-sets`, { name, terms: [] })).id });
  });
  const row = (set) => [
    html`
      <a href=${linkTo({ open: set.id })}><bdi>${set.name}</bdi></a>
    `,
    count(set.size, "term"),
    dateOf({ created_at: set.updated_at }),
    html`
      <${Button}
        class="quiet"
        aria-label=${`Carve ${set.name}`}
        onClick=${() => takeSet(topic, set.id, "carve")}
      >
        Carve
      <//>
    `,
  ];
  function table({ items }) {
    if (!items.length)
      return html`
        <p class="hint">There are none yet. Save a topic as one, or start an empty one here.</p>
      `;
    const matching = items.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
    return html`
      ${
        items.length > PAGE &&
        html`
          <input
            type="search"
            placeholder="Filter"
            aria-label="Filter the sets"
            onInput=${(event) => setFilter(event.target.value)}
          />
        `
      }
      <div class="card listing">
        <${Table}
          header=${["Name", "Size", "Changed", "Actions"]}
          rows=${matching.slice(0, shown).map(row)}
        />
      </div>
      ${
        matching.length > shown &&
        html`
          <${Button} class="link" onClick=${() => setShown(shown * 2)}>
            Show more (${number(matching.length - shown)} left)
          <//>
        `
      }
    `;
  }
  return html`
    <header>
      <h1>Term sets</h1>
      <form class="row" onSubmit=${creating.run}>
        <${NameInput} aria-label="Name of a new set" />
        <${Writer} type="submit">New set<//>
      </form>
    </header>
    <${Problem} error=${creating.error} />
    <${Answer} to=${sets}>${table}<//>
  `;
}
