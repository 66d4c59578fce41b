// One term whole: its texts, its relations, and its place among kinds or among parts.

import { useAnswer } from "../hooks.js";
import { html, useLayoutEffect, useRef, useState } from "../html.js";
import { Answer } from "../parts/answers.js";
import { Button, Switch } from "../parts/controls.js";
import { TermList } from "../parts/term-list.js";
import { Named, TermLink } from "../parts/terms.js";
import { change } from "../state.js";
import { iris, keyOf, listed, nameOf } from "../words.js";
import { AXES, Place, THING } from "./hierarchy.js";

const LISTED_RELATIONS = 8;

export function TermPanel({ topic, now }) {
  const found = useAnswer(now.term, (signal, report) => topic.term(now.term, report));
  const element = useRef();
  useLayoutEffect(() => {
    const opener = document.activeElement;
    return () => opener.focus({ preventScroll: true });
  }, []);
  useLayoutEffect(() => {
    element.current.focus({ preventScroll: true });
    element.current.scrollTop = 0;
  }, [now.term]);
  const close = () => change({ term: null });
  return html`
    <aside
      class="term-panel card"
      aria-label="Term"
      tabindex="-1"
      ref=${element}
      onKeyDown=${(event) => event.key === "Escape" && close()}
    >
      <${Button} class="quiet close" aria-label="Close the term" onClick=${close}>×<//>
      <${Answer} to=${found} onMatch=${(term) => change({ term: keyOf(term) })}>
        ${(term) => html`
          <${WholeTerm} key=${term.iri} topic=${topic} now=${now} term=${term} />
        `}
      <//>
    </aside>
  `;
}

function WholeTerm({ topic, now, term }) {
  const axis = now.by in AXES ? now.by : "kinds";
  // On request, since there can be tens of thousands.
  const [isAsked, setAsked] = useState(false);
  const incoming = useAnswer(isAsked, () => topic.linksTo(term));
  const fact = (name, content) =>
    content.length > 0 &&
    html`
      <div>
        <dt>${name}</dt>
        <dd>${content}</dd>
      </div>
    `;
  const links = (terms) =>
    terms.length > LISTED_RELATIONS
      ? [
          html`
            <${TermList} terms=${terms} label="Related terms" rows=${5} />
          `,
        ]
      : terms.map(
          (each) => html`
            <div><${TermLink} term=${each} /></div>
          `,
        );
  const relations = (rows, title) =>
    [...Map.groupBy(rows, (row) => nameOf(row.property))].map(([name, group]) =>
      fact(title(name), links(group.map((row) => row.term))),
    );
  return html`
    <h2><${Named} term=${term} /></h2>
    ${
      term.deprecated &&
      html`
        <p class="notice">This term is obsolete.</p>
      `
    }
    ${
      term.unsatisfiable &&
      html`
        <p class="problem">This class can have no member.</p>
      `
    }
    ${
      term.definition &&
      html`
        <p>${term.definition}</p>
      `
    }
    <${Choices} topic=${topic} now=${now} term=${term} />
    <dl class="facts">
      ${fact("Replaced by", links(term.replaced_by))} ${fact("Consider", links(term.consider))}
      ${fact("Also called", [...new Set(term.synonyms.map(({ text }) => text))].join("; "))}
      ${fact("The same as", links(term.equivalents))}
    </dl>
    <${Switch}
      choices=${{ kinds: "By kinds", parts: "By parts" }}
      value=${axis}
      onChoose=${(by) => change({ by }, { replace: true })}
    />
    <${Place} key=${axis} topic=${topic} term=${term} axis=${axis} />
    <dl class="facts">
      ${fact(term.kind === "individual" ? "Is a" : "Is a kind of", links(term.parents.filter(({ iri }) => iri !== THING)))}
      ${relations(term.relations, (name) => name)}
    </dl>
    <details onToggle=${() => setAsked(true)}>
      <summary class="hint">Terms that link to it</summary>
      <${Answer} to=${incoming}>
        ${(rows) =>
          rows.length
            ? html`
                <dl class="facts">${relations(rows, (name) => `… ${name} ${nameOf(term)}`)}</dl>
              `
            : "None."}
      <//>
    </details>
    <dl class="facts">
      ${fact("Cross-references", listed(term.cross_references, 30))} ${fact("IRI", term.iri)}
    </dl>
  `;
}

/** A branch is kept as the expressions that give it, so a link stays short however large the branch is. */
async function branchRules(topic, term) {
  const own = await topic.written(term);
  if (!term.parts.length) return [own];
  const parts = new Set(iris(term.parts));
  const links = (await topic.linksTo(term)).filter((row) => parts.has(row.term.iri));
  const [commonest] = [...Map.groupBy(links, (row) => row.property.iri).values()].sort(
    (a, b) => b.length - a.length,
  );
  return [own, `${await topic.written(commonest[0].property)} some ${own}`];
}

/** Each button takes its own choice back. Unlike a rejection, an exclusion moves no other term. */
function Choices({ topic, now, term }) {
  const hasBranch = term.kind === "class" && term.children.length + term.parts.length > 0;
  const rules = useAnswer(hasBranch && term.iri, () => branchRules(topic, term)).value;
  const own = ([role, ...alike], text, undoing, kind) => {
    const isMade = [role, ...alike].some((each) => now[each].includes(keyOf(term)));
    return html`
      <${Button} class=${isMade ? "" : kind} onClick=${() => topic.assign([term], isMade ? null : role)}>
        ${isMade ? undoing : text}
      <//>
    `;
  };
  const branch = (list, text, undoing) => {
    const isMade = rules?.every((rule) => now[list].includes(rule));
    const others = (name) => now[name].filter((rule) => !rules.includes(rule));
    const choose = () =>
      change({
        query: others("query"),
        except: others("except"),
        [list]: [...others(list), ...(isMade ? [] : rules)],
        least: null,
      });
    return (
      hasBranch &&
      html`
        <${Button} title="With all its kinds and parts" disabled=${!rules} onClick=${choose}>
          ${isMade ? undoing : text}
        <//>
      `
    );
  };
  return html`
    <div class="row choices-of-term">
      ${own(["seed"], "Take as a seed", "Remove as a seed", "primary")}
      ${branch("query", "Take its branch", "Remove its branch")}
      ${own(["drop", "reject"], "Exclude it", "Allow it again")}
      ${branch("except", "Exclude its branch", "Allow its branch")}
    </div>
  `;
}
