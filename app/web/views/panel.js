// The side panel: what the topic starts from, where it is cut, and the verdicts so far.

import { readable } from "../expressions.js";
import { useAnswer } from "../hooks.js";
import { html, useLayoutEffect, useRef } from "../html.js";
import { Button, Chip, Select } from "../parts/controls.js";
import { TermEntry } from "../parts/paste.js";
import { TermList } from "../parts/term-list.js";
import { Manchester } from "../parts/terms.js";
import { change, linkTo, NO_TOPIC, topicOf } from "../state.js";
import { hasStart } from "../topic.js";
import { keyOf, nameOf, number, shortened } from "../words.js";
import { SaveTopic } from "./saving.js";
import { Size } from "./size.js";

const MOST_CHIPS = 10;
const CHIP_LETTERS = 60;
const METHODS = {
  "": "Blend (default)",
  "nn-rank": "NN-RANK (the paper’s)",
  "term-sets": "Learn from term sets",
};
const VERDICTS = { accept: "Accepted", reject: "Rejected", drop: "Removed" };

export function Panel({ topic, now, cut }) {
  const isStarted = hasStart(now);
  const element = useRef();
  // Whoever opens an ontology can type a seed at once.
  useLayoutEffect(() => {
    if (!isStarted && !now.view && !now.term) element.current.querySelector("input").focus();
  }, []);
  const verdicts = Object.entries(VERDICTS).map(
    ([role, title]) =>
      now[role].length > 0 &&
      html`
        <details key=${role}>
          <summary>${title} (${number(now[role].length)})</summary>
          <${Chips} topic=${topic} keys=${now[role]} role=${role} />
        </details>
      `,
  );
  return html`
    <aside class="panel" aria-label="Topic" ref=${element}>
      <section>
        <header>
          <h2>Seeds</h2>
          ${
            isStarted &&
            html`
              <${Button} class="link" onClick=${() => change(NO_TOPIC)}>Clear all<//>
            `
          }
        </header>
        <${TermEntry} topic=${topic} label="Add a seed" onTerms=${(terms) => topic.assign(terms, "seed")} />
        <${Chips} topic=${topic} keys=${now.seed} role="seed" />
        <${Rules} topic=${topic} now=${now} />
        ${
          now.seed.length > 0 &&
          html`
            <${Suggestions} topic=${topic} now=${now} />
          `
        }
      </section>
      ${
        isStarted &&
        cut.last &&
        html`
          ${
            cut.last.total &&
            html`
              <${Size} now=${now} cut=${cut.last} isSettled=${!cut.busy} />
            `
          }
          <${SaveTopic} topic=${topic} now=${now} onReread=${cut.again} />
        `
      }
      ${
        isStarted &&
        html`
          <section>
            ${verdicts}
            <details>
              <summary>Ranking method</summary>
              <${Select}
                aria-label="Ranking method"
                choices=${METHODS}
                value=${now.method}
                onChoose=${(method) => change({ method, offset: null })}
              />
            </details>
          </section>
        `
      }
    </aside>
  `;
}

function Chips({ topic, keys, role }) {
  const terms = useAnswer(keys, () => topic.describe(keys)).last ?? [];
  const onRemove = (removed) => topic.assign(removed, null, role === "seed" && { least: null });
  if (terms.length > MOST_CHIPS)
    return html`
      <${TermList} terms=${terms} label=${VERDICTS[role] ?? "Seeds"} rows=${5} onRemove=${onRemove} />
    `;
  const chip = (term) => html`
    <${Chip} key=${keyOf(term)} kind=${role} name=${nameOf(term)} onRemove=${() => onRemove([term])}>
      <a href=${linkTo({ term: keyOf(term) })} title=${keyOf(term)}>
        <bdi>${shortened(nameOf(term), CHIP_LETTERS)}</bdi>
      </a>
    <//>
  `;
  return html`
    <ul class="chips">
      ${terms.map(chip)}
    </ul>
  `;
}

function Rules({ topic, now }) {
  const set = useAnswer(now.set, () => topic.termSet(now.set)).value;
  const rule = (list, kind, lead) => (text) => html`
    <${Chip}
      key=${list + text}
      kind=${kind}
      name=${readable(text)}
      onRemove=${() => change({ [list]: now[list].filter((other) => other !== text), least: null })}
    >
      <span>
        ${lead}
        <${Manchester} text=${text} />
      </span>
    <//>
  `;
  return html`
    <ul class="chips">
      ${
        now.set &&
        html`
          <${Chip} kind="seed" name="the term set" onRemove=${() => change({ set: null })}>
            <a href=${linkTo({ view: "sets", open: now.set })}>the set ${set?.name}</a>
          <//>
        `
      }
      ${now.query.map(rule("query", "seed", "all of"))} ${now.except.map(rule("except", "reject", "none of"))}
    </ul>
  `;
}

function Suggestions({ topic, now }) {
  // The view beside the panel says what is wrong, if anything is.
  const { value } = useAnswer(topicOf(now), async () => {
    const [found, unwanted] = await Promise.all([
      topic.ask("next-seeds", { seeds: now.seed }),
      topic.unwanted(now),
    ]);
    return found.suggestions.filter((term) => !unwanted.has(keyOf(term)));
  });
  const offer = (term) => html`
    <${Button}
      class="link"
      title=${term.definition ?? keyOf(term)}
      onClick=${() => topic.assign([term], "seed")}
    >
      + ${shortened(nameOf(term), CHIP_LETTERS)}
    <//>
  `;
  return (
    value?.length > 0 &&
    html`
      <p class="hint suggestions">Also try ${value.map(offer)}</p>
    `
  );
}
