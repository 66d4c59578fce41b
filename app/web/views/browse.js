// The inferred hierarchy from the top, and the classes under a Manchester expression.

import { useAnswer } from "../hooks.js";
import { html } from "../html.js";
import { ExpressionBox } from "../parts/combobox.js";
import { Answer, Button } from "../parts/controls.js";
import { TermList } from "../parts/term-list.js";
import { Tree } from "../parts/tree.js";
import { change } from "../state.js";
import { byName, count, keyOf } from "../words.js";
import { branchesOf } from "./term.js";

export function Browse({ topic, now }) {
  const found = useAnswer(now.q, () => topic.under(now.q));
  const mend = (term, name) => change({ q: now.q.replace(name, () => term.label ?? keyOf(term)) });
  const rule = (text, list, kind) => html`
    <${Button}
      class=${kind}
      disabled=${now[list].includes(now.q)}
      onClick=${() => change({ [list]: [...now[list], now.q], least: null })}
    >
      ${text}
    <//>
  `;
  const answer = ({ items, complete, unsatisfiable }) => html`
    <section class="card" aria-label="Answer">
      <header>
        <h2>${count(items.length, "class")}</h2>
        ${
          items.length > 0 &&
          html`
            <div class="row">
              ${rule("Take them as seeds", "query", "primary")}${rule("Exclude them", "except")}
            </div>
          `
        }
      </header>
      ${
        unsatisfiable &&
        html`
          <p class="notice">Nothing can fit this expression.</p>
        `
      }
      ${
        !complete &&
        html`
          <p class="hint">
            Each follows from the ontology. It has axioms that the fast reasoner reads only in part, so more
            may.
          </p>
        `
      }
      <${TermList} terms=${byName(items)} label="Classes" rows=${16} />
    </section>
  `;
  return html`
    <h1>Browse</h1>
    <${ExpressionBox}
      path=${topic.path}
      label="Query"
      placeholder="A class, or an expression such as 'part of' some kidney"
      value=${now.q}
      onEnter=${(q) => change({ q })}
    />
    ${
      now.q
        ? html`
            <${Answer} to=${found} onMatch=${mend}>${answer}<//>
          `
        : html`
            <section class="card" aria-label="Hierarchy">
              <${Tree} source=${branchesOf(topic, null, "kinds")} empty="It has no classes." />
            </section>
          `
    }
  `;
}
