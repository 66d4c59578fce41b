// From the topic to a result: the size of each of the three kinds, then the one that was made.

import { store } from "../api.js";
import { readable } from "../expressions.js";
import { useAction, useAnswer } from "../hooks.js";
import { html, useState } from "../html.js";
import { Problem, Warnings } from "../parts/answers.js";
import { Select, Writer } from "../parts/controls.js";
import { TermList } from "../parts/term-list.js";
import { change, linkTo, state, topicOf } from "../state.js";
import { count, keyOf, listed, nameOf, shortened } from "../words.js";
import { Result } from "./result.js";

const LONGEST_NAME = 120;
const KINDS = {
  subontology: {
    route: "subontologies",
    title: "Subontology",
    about: "The terms, and the few classes that define them. To read or import.",
    action: "Carve",
  },
  interpolant: {
    route: "interpolants",
    title: "Interpolant",
    about: "What follows about the terms, in those terms alone. To hide the rest.",
    action: "Interpolate",
    option: ["helpers", "Helper names", { forbid: "No helpers", allow: "With helpers" }],
  },
  module: {
    route: "modules",
    title: "Module",
    about: "The source’s own axioms. To keep every entailment.",
    action: "Extract",
    option: ["type", "Type of module", { star: "Star (least)", bot: "Bottom (up)", top: "Top (down)" }],
  },
};

export function Carve({ topic, now, cut, isSettled }) {
  const sizes = useAnswer(isSettled && cut.size && cut.request, () => topic.ask("sizes", cut.request));
  const standing = (term) =>
    now.seed.includes(keyOf(term)) ? "seed" : now.accept.includes(keyOf(term)) ? "accepted" : "";
  return html`
    <div class="kinds">
      ${Object.keys(KINDS).map(
        (kind) => html`
          <${Offer} key=${kind} topic=${topic} kind=${kind} sizes=${sizes} isEmpty=${!cut.size} />
        `,
      )}
    </div>
    <${Problem} error=${sizes.error} />
    ${
      now.carved
        ? html`
            <${Result}
              key=${now.carved}
              topic=${topic}
              now=${now}
              id=${now.carved}
              onClose=${() => change({ carved: null })}
            />
          `
        : html`
            <section class="card" aria-label="The topic" aria-busy=${!isSettled}>
              <header>
                <h1>${count(cut.size, "term")} in the topic</h1>
                <a href=${linkTo({ view: "terms" })}>Review them, and what comes next</a>
              </header>
              <${Warnings} of=${cut.warnings} />
              <${TermList}
                terms=${cut.terms}
                label="The topic’s terms"
                note=${standing}
                onRemove=${(terms) => change({ drop: [...now.drop, ...terms.map(keyOf)] })}
              />
            </section>
          `
    }
  `;
}

function Offer({ topic, kind, sizes, isEmpty }) {
  const { route, title, about, action, option: [field, label, choices] = [] } = KINDS[kind];
  const [chosen, choose] = useState(choices && Object.keys(choices)[0]);
  const making = useAction(async () => {
    const before = state.value;
    const [cut, name] = await Promise.all([topic.cut(before), nameFor(topic, before)]);
    const { id } = await store(`${topic.path}/${route}`, {
      ...cut.request,
      name,
      ...(field && { [field]: chosen }),
    });
    topic.started.set(id);
    const isSame = (part) => JSON.stringify(part(state.value)) === JSON.stringify(part(before));
    if (isSame((each) => [each.ontology, topicOf(each)])) change({ carved: id });
  });
  const isDefault = !choices || chosen === Object.keys(choices)[0];
  const other = useAnswer(kind === "module" && !isDefault && [chosen, topicOf(state.value)], async () => {
    const { request } = await topic.cut(state.value);
    return { module: (await topic.ask("module-size", { ...request, type: chosen })).counts };
  });
  const size = (isDefault ? sizes : other).value?.[kind];
  return html`
    <section class="card" aria-label=${title}>
      <h2>${title}</h2>
      <p class="size" role="status">
        ${
          size
            ? html`
                <strong>${count(size.classes, "class")}</strong>
                ${count(size.logical_axioms, "axiom")}
              `
            : sizes.busy || other.busy
              ? "…"
              : sizes.value
                ? "Counted when it is made"
                : "–"
        }
      </p>
      <p class="hint">${about}</p>
      <div class="row">
        <${Writer} class=${choices ? "" : "primary"} disabled=${isEmpty} onClick=${making.run}>${action}<//>
        ${
          choices &&
          html`
            <${Select}
              class="quiet"
              aria-label=${label}
              choices=${choices}
              value=${chosen}
              onChoose=${choose}
            />
          `
        }
      </div>
      <${Problem} error=${making.error} />
    </section>
  `;
}

async function nameFor(topic, now) {
  const set = now.set ? [(await topic.termSet(now.set)).name] : [];
  const starts = [...set, ...(await topic.describe(now.seed)).map(nameOf), ...now.query.map(readable)];
  return shortened(listed(starts).replace(/\s+/g, " "), LONGEST_NAME);
}
