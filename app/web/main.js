// The frame: the masthead, and which view is on show.

import { follow, get, isAway, store } from "./api.js";
import { useAction, useAnswer } from "./hooks.js";
import { html, render, useEffect, useLayoutEffect, useMemo, useState } from "./html.js";
import { Answer, Button, mayWrite, Problem, Writer } from "./parts/controls.js";
import { change, linkTo, state, topicOf } from "./state.js";
import { forgetToken, hasToken, TokenGate, tokensEntered } from "./token.js";
import { hasStart, Topic } from "./topic.js";
import { Browse } from "./views/browse.js";
import { Carve } from "./views/carve.js";
import { Compare } from "./views/compare.js";
import { TermMap } from "./views/map.js";
import { Ontologies } from "./views/ontologies.js";
import { Panel } from "./views/panel.js";
import { Results } from "./views/results.js";
import { Review } from "./views/review.js";
import { TermPanel } from "./views/term.js";
import { TermSets } from "./views/term-sets.js";
import { releaseOf, titleOf } from "./words.js";

const VIEWS = new Map([
  ["carve", { title: "Carve", View: Carve, hasPanel: true, needsTopic: true }],
  ["terms", { title: "Review", View: Review, hasPanel: true, needsTopic: true }],
  ["map", { title: "Map", View: TermMap, hasPanel: true, needsTopic: true }],
  ["browse", { title: "Browse", View: Browse, hasPanel: true }],
  ["sets", { title: "Term sets", View: TermSets }],
  ["fragments", { title: "Results", View: Results }],
  ["distances", { title: "Compare", View: Compare }],
]);
const THEME_KEY = "ontocarve.theme";

const viewOf = (now) => (VIEWS.has(now.view) ? now.view : "carve");

function Page() {
  const now = state.use();
  const access = useAnswer([tokensEntered.use()], (signal) => get("/v1/access", {}, signal)).last?.access;
  useLayoutEffect(() => mayWrite.set(access !== "read"), [access]);
  const path = `/v1/ontologies/${encodeURIComponent(now.ontology)}`;
  const opened = useAnswer(now.ontology, (signal, report) => follow(path, signal, report));
  const ontology = opened.value;
  useEffect(() => {
    document.title = ontology ? `${titleOf(ontology)}, ${releaseOf(ontology)} · Ontocarve` : "Ontocarve";
  }, [ontology]);
  const tab = ([view, { title }]) => html`
    <a href=${linkTo({ view, open: null })} aria-current=${view === viewOf(now) ? "page" : null}>${title}</a>
  `;

  return html`
    <header class="masthead">
      <a class="brand" href="#">
        <img src="static/icon.svg" alt="" width="22" height="22" />
        Ontocarve
      </a>
      ${
        ontology &&
        html`
          <span class="current">
            <bdi>${titleOf(ontology)}</bdi>
            <small>${releaseOf(ontology)}</small>
          </span>
          <nav aria-label="Views">${[...VIEWS].map(tab)}</nav>
        `
      }
      <div class="tools">
        ${
          access === "read" &&
          html`
            <span class="badge warn">read-only</span>
          `
        }
        <a href="docs">API</a>
        <${Theme} />
        ${
          hasToken() &&
          html`
            <${Button} class="quiet" onClick=${forgetToken}>Forget token<//>
          `
        }
      </div>
    </header>
    <main>
      ${
        isAway.use() &&
        html`
          <p class="away" role="alert">The service is not answering. This page goes on when it is back.</p>
        `
      }
      <${TokenGate}>
        ${
          !now.ontology &&
          html`
            <${Ontologies} />
          `
        }
        ${
          ontology
            ? html`
                <${Workbench} key=${ontology.id} ontology=${ontology} now=${now} />
              `
            : now.ontology &&
              html`
                <div class="library"><${Answer} to=${opened} /></div>
              `
        }
      <//>
    </main>
  `;
}

function Workbench({ ontology, now }) {
  const topic = useMemo(() => new Topic(ontology), []);
  const { View, hasPanel, needsTopic } = VIEWS.get(viewOf(now));
  const cut = useAnswer(hasPanel && hasStart(now) && topicOf(now), () => topic.cut(now));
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
      change({ seed: now.seed.map((key) => (key === name ? (match.curie ?? match.iri) : key)) });
    return html`
      <${Answer} to=${{ ...cut, busy: !cut.last }} keep onMatch=${replace}>
        ${(last) => html`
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

/** The system's, until another is chosen. */
function Theme() {
  const system = useMemo(() => matchMedia("(prefers-color-scheme: dark)"), []);
  const ofSystem = () => (system.matches ? "dark" : "light");
  const wanted = () => localStorage.getItem(THEME_KEY) ?? ofSystem();
  const [theme, setTheme] = useState(wanted);
  system.onchange = () => setTheme(wanted());
  useLayoutEffect(() => void (document.documentElement.dataset.theme = theme), [theme]);
  const other = theme === "dark" ? "light" : "dark";
  function toggle() {
    if (other === ofSystem()) localStorage.removeItem(THEME_KEY);
    else localStorage.setItem(THEME_KEY, other);
    setTheme(other);
  }
  return html`
    <${Button} class="quiet" onClick=${toggle}>${other === "dark" ? "Dark" : "Light"}<//>
  `;
}

render(
  html`
    <${Page} />
  `,
  document.getElementById("page"),
);
