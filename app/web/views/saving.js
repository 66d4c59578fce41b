// Saving the topic as a term set.

import { get, store } from "../api.js";
import { isOneName } from "../expressions.js";
import { useAction, useAnswer } from "../hooks.js";
import { html, useState } from "../html.js";
import { Problem } from "../parts/answers.js";
import { Button, NameInput, Writer } from "../parts/controls.js";
import { conflict, requireFreeName } from "../sets.js";
import { change, linkTo, NO_TOPIC, state } from "../state.js";
import { count, iris } from "../words.js";

/** The topic's branches and queries as a set's rule, in which a lone class needs `<<` to mean its branch. */
function ruleOf({ query, except }) {
  const union = (rules) => rules.map((rule) => (isOneName(rule) ? `(<< ${rule})` : `(${rule})`)).join(" OR ");
  if (!query.length) return null;
  return except.length ? `(${union(query)}) MINUS (${union(except)})` : union(query);
}

async function update(set, fields) {
  const path = `/v1/term-sets/${set.id}`;
  try {
    return await store(path, { ...fields, revision: set.revision }, { method: "PATCH" });
  } catch (error) {
    if (error.code !== "stale_revision" || !set.terms) throw error;
    throw conflict(set, await get(path), "Yours was not saved.");
  }
}

/** A topic that started from a set updates that set, at the revision that it was read at. */
export function SaveTopic({ topic, now, onReread }) {
  const [round, setRound] = useState(0);
  const set = useAnswer(now.set && [now.set, round], () => topic.termSet(now.set)).value;
  const saving = useAction(async ({ target }, twin) => {
    const name = twin?.name ?? target.elements.title.value.trim();
    const cut = await topic.cut(state.value);
    const terms = iris(cut.terms);
    const [seeds, rejected] = [now.seed.filter((key) => cut.keys.has(key)), [...now.reject, ...now.drop]];
    const known = twin ?? (name === set?.name && set);
    if (!known) await requireFreeName(topic, name);
    const saved = await (known
      ? update(known, { terms, reject: rejected })
      : store(`${topic.path}/term-sets`, { name, terms, seeds, rejected, rule: ruleOf(now) }));
    topic.forgetAnswers();
    if (now.set) change({ ...NO_TOPIC, set: saved.id });
    setRound(round + 1);
    return saved;
  });
  const { error, value: saved } = saving;
  function reread() {
    topic.forgetAnswers();
    saving.clear();
    setRound(round + 1);
    onReread();
  }
  return html`
    <section class="saving">
      <form class="row" onSubmit=${saving.run}>
        <${NameInput}
          key=${set?.name}
          aria-label="Name of the term set"
          placeholder="Name for a term set"
          defaultValue=${set?.name}
        />
        <${Writer} type="submit">Save<//>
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
          error?.code === "conflict_of_edits" &&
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
