// An open ontology: the view on show, between the topic's panel and a term's.

import { follow, store } from "../api.js";
import { useAction, useAnswer } from "../hooks.js";
import { html, useMemo } from "../html.js";
import { Answer, Problem } from "../parts/answers.js";
import { Writer } from "../parts/controls.js";
import { change, linkTo, topicOf } from "../state.js";
import { hasStart, Topic } from "../topic.js";
import { keyOf } from "../words.js";
import { Browse } from "./browse.js";
import { Carve } from "./carve.js";
import { Compare } from "./compare.js";
import { TermMap } from "./map.js";
import { Panel } from "./panel.js";
import { Results } from "./results.js";
import { Review } from "./review.js";
import { TermPanel } from "./term.js";
import { TermSets } from "./term-sets.js";

export const VIEWS = new Map([
  ["carve", { title: "Carve", View: Carve, hasPanel: true, needsTopic: true }],
  ["terms", { title: "Review", View: Review, hasPanel: true, needsTopic: true }],
  ["map", { title: "Map", View: TermMap, hasPanel: true, needsTopic: true }],
  ["browse", { title: "Browse", View: Browse, hasPanel: true }],
  ["sets", { title: "Term sets", View: TermSets }],
  ["fragments", { title: "Results", View: Results }],
  ["distances", { title: "Compare", View: Compare }],
]);

export const viewOf = (now) => (VIEWS.has(now.view) ? now.view : "carve");

export function Workbench({ ontology, now }) {
  const topic = useMemo(() => new Topic(ontology), []);
  const { View, hasPanel, needsTopic } = VIEWS.get(viewOf(now));
  const isReview = View === Review;
  const cut = useAnswer(hasPanel && hasStart(now) && [topicOf(now), isReview && [now.offset]], async () => ({
    ...(await (isReview ? topic.page(now) : topic.cut(now))),
    isReview,
  }));
  const last = cut.last?.isReview === isReview ? cut.last : undefined;
  useAnswer(topicOf(now), (signal) => topic.standardiseKeys(signal));
  const job = topic.awaited.use();
  const show = () => {
    if (!needsTopic)
      return html`
        <${View} topic=${topic} now=${now} />
      `;
    if (!hasStart(now))
      return html`
        <${Start} />
      `;
    if (cut.error?.code === "no_embedding")
      return html`
        <${Embed} topic=${topic} onDone=${cut.again} />
      `;
    const replace = (match, name) =>
      change({ seed: now.seed.map((key) => (key === name ? keyOf(match) : key)) });
    return html`
      <${Answer}
        to=${{ error: cut.error, value: last, busy: !last, progress: !last && job }}
        onMatch=${replace}
      >
        ${() => html`
          <${View} topic=${topic} now=${now} cut=${last} isSettled=${!cut.busy} />
        `}
      <//>
    `;
  };
  return html`
    <div class="workbench">
      ${
        hasPanel &&
        html`
          <${Panel} topic=${topic} now=${now} cut=${cut} />
        `
      }
      <div class="stage">${show()}</div>
      ${
        now.term &&
        html`
          <${TermPanel} topic=${topic} now=${now} />
        `
      }
    </div>
  `;
}

const Start = () => html`
  <div class="empty">
    <h1>Start with a seed</h1>
    <p>
      Name a term that is typical of your topic. Ontocarve finds the rest, and carves them out with their
      definitions.
    </p>
    <p>
      Or
      <a href=${linkTo({ view: "browse" })}>browse for a branch</a>
      , or start from a
      <a href=${linkTo({ view: "sets" })}>term set</a>
      .
    </p>
  </div>
`;

function Embed({ topic, onDone }) {
  const embedding = useAction(async () => {
    await follow(`/v1/embeddings/${(await store(`${topic.path}/embeddings`, {})).id}`);
    onDone();
  });
  return html`
    <div class="empty">
      <h1>This ontology has no embedding yet</h1>
      <p>Finding a topic from seeds needs one.</p>
      <${Writer} class="primary" onClick=${embedding.run}>${embedding.busy ? "Embedding…" : "Embed it"}<//>
      <${Problem} error=${embedding.error} />
    </div>
  `;
}
