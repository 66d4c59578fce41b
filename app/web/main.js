// The frame: the masthead, and the list of ontologies or the one that is open.

import { follow, get, isAway } from "./api.js";
import { useAnswer } from "./hooks.js";
import { html, render, useEffect, useLayoutEffect } from "./html.js";
import { Answer } from "./parts/answers.js";
import { Button, mayWrite } from "./parts/controls.js";
import { linkTo, state } from "./state.js";
import { Theme } from "./theme.js";
import { forgetToken, hasToken, TokenGate, tokensEntered } from "./token.js";
import { Ontologies } from "./views/ontologies.js";
import { viewOf, VIEWS, Workbench } from "./views/workbench.js";
import { releaseOf, titleOf } from "./words.js";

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
      <a class="brand" href="#" title="All ontologies">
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
                <div class="library">
                  <${Answer} to=${opened} />
                  <a href="#">← All ontologies</a>
                </div>
              `
        }
      <//>
    </main>
  `;
}

render(
  html`
    <${Page} />
  `,
  document.getElementById("page"),
);
