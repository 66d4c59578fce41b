// The inferred hierarchy from the top, and the classes under a Manchester expression.

import { isOneName } from "../expressions.js";
import { useAction, useAnswer } from "../hooks.js";
import { html } from "../html.js";
import { Answer } from "../parts/answers.js";
import { ExpressionBox } from "../parts/combobox.js";
import { Button } from "../parts/controls.js";
import { TermList } from "../parts/term-list.js";
import { change, linkTo } from "../state.js";
import { byName, count, keyOf } from "../words.js";
import { WholeHierarchy } from "./hierarchy.js";

export function Browse({ topic, now }) {
  const found = useAnswer(now.q, () => topic.under(now.q));
  const entering = useAction(async (q) => {
    const [term] = q && isOneName(q) ? (await topic.resolve({ terms: [q] })).terms : [];
    change(term ? { q: null, term: keyOf(term) } : { q });
  });
  const mend = async (term, name) => entering.run(await topic.mended(now.q, name, term));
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
            All of these follow from the ontology. More may follow from its axioms outside OWL 2 EL.
          </p>
        `
      }
      <${TermList} terms=${byName(items)} label="Classes" rows=${16} />
    </section>
  `;
  return html`
    <header>
      <h1>Browse</h1>
      ${
        now.q &&
        html`
          <a href=${linkTo({ q: null })}>Back to the hierarchy</a>
        `
      }
    </header>
    <${ExpressionBox}
      path=${topic.path}
      label="Query"
      placeholder="Find a class, or ask a query such as 'part of' some kidney"
      value=${now.q}
      onEnter=${entering.run}
    />
    ${
      now.q
        ? html`
            <${Answer} to=${found} onMatch=${mend}>${answer}<//>
          `
        : html`
            <${WholeHierarchy} topic=${topic} now=${now} />
          `
    }
  `;
}
