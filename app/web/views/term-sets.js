// The saved term sets, and saving the topic as one.

import { EVERYTHING, get, store } from "../api.js";
import { useAction, useAnswer } from "../hooks.js";
import { html, useState } from "../html.js";
import { Answer, Button, mayWrite, Problem, Table } from "../parts/controls.js";
import { isOneName } from "../parts/terms.js";
import { change, linkTo, NO_TOPIC, state } from "../state.js";
import { count, dateOf, number } from "../words.js";
import { TermSet } from "./term-set.js";

const PAGE = 30;

export const takeSet = (id, view) => change({ ...NO_TOPIC, set: id, view, open: null });

export const TermSets = ({ topic, now }) =>
  now.open
    ? html`
        <${TermSet} key=${now.open} topic=${topic} id=${now.open} />
      `
    : html`
        <${List} topic=${topic} />
      `;

/** Two sets of one name could not be told apart. */
export async function requireFreeName(topic, name) {
  const { items } = await get(`${topic.path}/term-sets`, { limit: EVERYTHING });
  const twin = items.find((set) => set.name === name);
  if (twin) throw { code: "name_taken", detail: `There is a set called “${name}” already.`, twin };
}

export const NameInput = (attributes) => html`
  <input
    name="title"
    type="text"
    required
    pattern=".*\\S.*"
    maxlength="200"
    placeholder="Name"
    title="A name that is not blank"
    ...${attributes}
  />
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
      <${Button} class="quiet" aria-label=${`Carve ${set.name}`} onClick=${() => takeSet(set.id, "carve")}>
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
        <button disabled=${!mayWrite.use()}>New set</button>
      </form>
    </header>
    <${Problem} error=${creating.error} />
    <${Answer} to=${sets}>${table}<//>
  `;
}

/** The topic's branches and queries as a set's rule, in which a lone class needs `<<` to mean its branch. */
function ruleOf({ query, except }) {
  const union = (rules) => rules.map((rule) => (isOneName(rule) ? `(<< ${rule})` : `(${rule})`)).join(" OR ");
  if (!query.length) return null;
  return except.length ? `(${union(query)}) MINUS (${union(except)})` : union(query);
}

/** A topic that started from a set updates that set, at the revision that it was read at. */
export function SaveTopic({ topic, now }) {
  const [round, setRound] = useState(0);
  const set = useAnswer(now.set && [now.set, round], () => topic.termSet(now.set)).value;
  const saving = useAction(async ({ target }, twin) => {
    const name = twin?.name ?? target.elements.title.value.trim();
    const cut = await topic.cut(state.value);
    const terms = cut.terms.map(({ iri }) => iri);
    const [seeds, rejected] = [now.seed.filter((key) => cut.keys.has(key)), [...now.reject, ...now.drop]];
    const known = twin ?? (name === set?.name && set);
    if (!known) await requireFreeName(topic, name);
    const saved = await (known
      ? store(
          `/v1/term-sets/${known.id}`,
          { terms, reject: rejected, revision: known.revision },
          { method: "PATCH" },
        )
      : store(`${topic.path}/term-sets`, { name, terms, seeds, rejected, rule: ruleOf(now) }));
    topic.forgetAnswers();
    if (now.set) change({ ...NO_TOPIC, set: saved.id });
    setRound(round + 1);
    return saved;
  });
  const { error, value: saved } = saving;
  const reread = () => location.reload();
  return html`
    <section class="saving">
      <form class="row" onSubmit=${saving.run}>
        <${NameInput}
          key=${set?.name}
          aria-label="Name of the term set"
          placeholder="Name for a term set"
          defaultValue=${set?.name}
        />
        <button disabled=${!mayWrite.use()} onClick=${(event) => event.detail > 1 && event.preventDefault()}>
          Save
        </button>
      </form>
      <${Problem} error=${error}>
        ${
          error?.twin &&
          html`
            <${Button} class="link" onClick=${() => saving.run({}, error.twin)}>
              Replace its ${count(error.twin.size, "term")}
            <//>
          `
        }
        ${
          error?.code === "stale_revision" &&
          html`
            <${Button} class="link" onClick=${reread}>Take in their changes, keeping mine<//>
          `
        }
      <//>
      ${
        saved &&
        html`
          <p class="hint" role="status">
            Saved ${count(saved.size, "term")} as
            <a href=${linkTo({ view: "sets", open: saved.id })}>${saved.name}</a>
            .
          </p>
        `
      }
    </section>
  `;
}
