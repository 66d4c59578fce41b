// One result: what made it, and what it keeps.

import { follow, get, remove, store } from "../api.js";
import { useAction, useAnswer } from "../hooks.js";
import { html, useEffect, useRef, useState } from "../html.js";
import { Answer, Problem, Warnings } from "../parts/answers.js";
import { Button, Writer } from "../parts/controls.js";
import { Deletion } from "../parts/dialogs.js";
import { Figures } from "../parts/tables.js";
import { dateOf, listed, nameOf, number, titleOf } from "../words.js";
import { Contents } from "./contents.js";
import { TakeAway } from "./take-away.js";

const NAMED_SEEDS = 3;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const GUARANTEES = {
  definitions: "Each term keeps its definition and its place in the hierarchy.",
  "model-exact": "It says exactly what the source says about its terms.",
  "consequence-exact": "Whatever follows from the source about its terms follows from it too.",
  "depth-exact": "It keeps every fact about its terms that is not nested too deeply.",
  relations: "It keeps the hierarchy of its terms, and the links between them.",
  hierarchy: "It keeps the hierarchy of its terms.",
  approximate: "All that it says is true of the source, but some facts may be missing.",
};

export const kindOf = ({ method, parameters: { type, helpers } }) =>
  [type, method, helpers === "allow" && "with helpers"].filter(Boolean).join(" ");

/** A result with the names of its `seeds`, and a `name` even if it was made through the API without one. */
export async function described(topic, fragment) {
  const { name, selection } = fragment.parameters;
  const all = selection?.seeds ?? [];
  const named = (await topic.describe(all.slice(0, NAMED_SEEDS))).map(nameOf);
  const seeds = listed([...named, ...all.slice(NAMED_SEEDS)], NAMED_SEEDS);
  return { ...fragment, seeds, name: name ?? (seeds || `a list of terms (${fragment.id.slice(0, 6)})`) };
}

export function Result({ topic, now, id, onClose }) {
  const path = `/v1/fragments/${encodeURIComponent(id)}`;
  const made = useAnswer(path, async (signal, report) => {
    return { ...(await described(topic, await follow(path, signal, report))), path };
  });
  const cancelling = useAction(() => store(`${path}/cancel`));
  const fragment = made.value;
  // On a phone it starts below the three offers, out of sight.
  const element = useRef();
  const isLow = useRef();
  useEffect(() => {
    isLow.current ??= element.current.getBoundingClientRect().top > innerHeight * 0.7;
    if (isLow.current) element.current.scrollIntoView();
  }, [fragment]);
  return html`
    <section class="card result" aria-label="Result" ref=${element}>
      <header>
        <h1>
          ${
            fragment
              ? html`
                  <bdi>${fragment.name}</bdi>
                  <span class="badge">${kindOf(fragment)}</span>
                `
              : "Result"
          }
        </h1>
        <div class="row">
          ${
            made.progress &&
            html`
              <${Writer} class="quiet" onClick=${cancelling.run}>Cancel<//>
            `
          }
          ${
            !made.busy &&
            html`
              <${Deletion}
                what="this result"
                onDelete=${() => remove(path, { cascade: true }).then(onClose)}
              />
            `
          }
          <${Button} class="quiet" onClick=${onClose}>Close<//>
        </div>
      </header>
      <${Problem} error=${cancelling.error} />
      <${Answer} to=${made}>
        ${() => html`
          <${Summary} fragment=${fragment} />
          <${TakeAway}
            fragment=${fragment}
            fileName=${`${titleOf(topic.ontology)}-${fragment.name}-${fragment.method}`}
          />
          <${Contents} topic=${topic} now=${now} fragment=${fragment} />
        `}
      <//>
    </section>
  `;
}

function Summary({ fragment }) {
  const { counts, guarantee, signature, helpers, deprecated, warnings, seeds } = fragment;
  const { selection } = fragment.parameters;
  const [isOpen, setOpen] = useState(false);
  const paths = useAnswer(isOpen, (signal) => get(`${fragment.path}/metrics`, {}, signal)).value;
  const about = paths?.sampled_from ? "≈" : "";
  const focus = signature.filter(({ kind }) => kind === "class").length;
  const origin = [
    seeds && `From ${seeds}`,
    selection?.accepted.length > 0 && `${number(selection.accepted.length)} accepted`,
    selection?.rejected.length > 0 && `${number(selection.rejected.length)} rejected`,
    dateOf(fragment),
  ];
  const level = guarantee.replace("root-exact", "consequence-exact").replace("root-", "");
  return html`
    <p class="hint">${origin.filter(Boolean).join(" · ")}</p>
    <${Figures}
      figures=${[
        ["Focus classes", number(focus)],
        [
          "Supporting classes",
          number(Math.max(counts.classes - focus - helpers.filter(({ kind }) => kind === "class").length, 0)),
        ],
        ["Properties", number(counts.object_properties + counts.data_properties)],
        counts.individuals > 0 && ["Individuals", number(counts.individuals)],
        ["Logical axioms", number(counts.logical_axioms)],
        helpers.length > 0 && [
          "Helpers",
          number(helpers.length),
          "New names for terms that could not be left out without a loss.",
        ],
      ]}
    />
    <details class="guarantee" onToggle=${(event) => setOpen(event.target.open)}>
      <summary>
        <span class="badge ${guarantee === level && level !== "approximate" ? "good" : "warn"}">
          ${guarantee}
        </span>
        ${GUARANTEES[level]}
        ${guarantee !== level && " That holds only for the part of the source that was read."}
      </summary>
      <p>${fragment.preserves}</p>
      <${Figures}
        figures=${[
          [
            "Richness",
            number(fragment.metrics.inherent_richness, 2),
            "The mean number of direct subclasses of a class.",
          ],
          [
            "Intra-distance",
            paths ? about + COMPACT.format(paths.intra_distance) : "…",
            "The steps between all pairs of its terms, added up.",
          ],
          [
            "Cohesion",
            paths ? about + number(paths.cohesion, 3) : "…",
            "How near its terms are to each other, from 0 to 1.",
          ],
        ]}
      />
    </details>
    ${
      deprecated.length > 0 &&
      html`
        <p class="notice">
          Obsolete terms:
          ${listed(
            deprecated.map(({ term }) => nameOf(term)),
            10,
          )}.
        </p>
      `
    }
    <${Warnings} of=${[fragment.oversized?.summary, ...warnings].filter(Boolean)} />
  `;
}
