// One term whole: its texts, its relations, and its place among kinds or among parts.

import { get } from "../api.js";
import { useAnswer } from "../hooks.js";
import { html, useLayoutEffect, useRef } from "../html.js";
import { Answer, Button, Switch } from "../parts/controls.js";
import { TermList } from "../parts/term-list.js";
import { Named, TermLink } from "../parts/terms.js";
import { Tree } from "../parts/tree.js";
import { change } from "../state.js";
import { keyOf, listed, nameOf, number } from "../words.js";

const THING = "http://www.w3.org/2002/07/owl#Thing";
const LONGEST_PATH = 30;
const LISTED_RELATIONS = 8;
const AXES = { kinds: { up: "parents", down: "children" }, parts: { up: "wholes", down: "parts" } };

/** What a `Tree` needs to go down from a term, or from the top, by kinds or by parts. */
export function branchesOf(topic, root, axis) {
  const { down } = AXES[axis];
  return {
    key: [root, axis],
    async level(parent, { limit }, signal, report) {
      if (!parent && !root) return get(`${topic.path}/roots`, { limit }, signal, report);
      const below = (await get(`${topic.path}/term`, { term: parent?.iri ?? root }, signal, report))[down];
      return {
        items: below.slice(0, limit).map((term) => ({ ...term, children: term[down] })),
        total: below.length,
      };
    },
    line: (term) => html`
      <${TermLink} term=${term} />
      ${
        term.children > 0 &&
        html`
          <span class="badge">${number(term.children)}</span>
        `
      }
    `,
  };
}

export function TermPanel({ topic, now }) {
  const found = useAnswer(now.term, (signal, report) =>
    get(`${topic.path}/term`, { term: now.term }, signal, report),
  );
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
          <${WholeTerm} topic=${topic} now=${now} term=${term} />
        `}
      <//>
    </aside>
  `;
}

function WholeTerm({ topic, now, term }) {
  const axis = now.by in AXES ? now.by : "kinds";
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
      ${relations(term.inverse_relations, (name) => `… ${name} this`)}
      ${fact("Cross-references", listed(term.cross_references, 30))} ${fact("IRI", term.iri)}
    </dl>
  `;
}

/** A branch is kept as the expressions that give it, so a link stays short however large the branch is. */
function Choices({ topic, now, term }) {
  const key = keyOf(term);
  const isSeed = now.seed.includes(key);
  const parts = new Set(term.parts.map(({ iri }) => iri));
  const partLinks = Map.groupBy(
    term.inverse_relations.filter((row) => parts.has(row.term.iri)),
    (row) => row.property.iri,
  );
  const partOf = [...partLinks.values()].sort((a, b) => b.length - a.length)[0]?.[0].property;

  async function branch(list, other) {
    const own = await topic.written(term);
    const rules = partOf ? [own, `${await topic.written(partOf)} some ${own}`] : [own];
    change({
      [list]: [...new Set([...now[list], ...rules])],
      [other]: now[other].filter((rule) => !rules.includes(rule)),
      least: null,
    });
  }

  const hasBranch = term.kind === "class" && term.children.length + term.parts.length > 0;
  return html`
    <div class="row choices-of-term">
      <${Button}
        class=${isSeed ? "" : "primary"}
        onClick=${() => topic.assign([term], isSeed ? null : "seed")}
      >
        ${isSeed ? "Remove as a seed" : "Take as a seed"}
      <//>
      ${
        hasBranch &&
        html`
          <${Button} title="With all its kinds and parts" onClick=${() => branch("query", "except")}>
            Take its branch
          <//>
        `
      }
      <${Button} disabled=${now.reject.includes(key)} onClick=${() => topic.assign([term], "reject")}>
        Exclude it
      <//>
      ${
        hasBranch &&
        html`
          <${Button} title="With all its kinds and parts" onClick=${() => branch("except", "query")}>
            Exclude its branch
          <//>
        `
      }
    </div>
  `;
}

/** One way down from the top, through the narrowest parent at each step, and then what is below the term. */
function Place({ topic, term, axis }) {
  const { up, down } = AXES[axis];
  const path = useAnswer([term.iri], async (signal) => {
    const above = [];
    for (let next = term; above.length < LONGEST_PATH;) {
      const fresh = next[up].filter(
        ({ iri }) => iri !== THING && ![term, ...above].some((each) => each.iri === iri),
      );
      if (!fresh.length) break;
      above.unshift(fresh.reduce((best, each) => (each[down] < best[down] ? each : best)));
      next = await get(`${topic.path}/term`, { term: above[0].iri }, signal);
    }
    return above;
  });
  return html`
    <div class="place">
      <ol class="path" aria-label="Above it">
        ${path.value?.map(
          (each) => html`
            <li><${TermLink} term=${each} /></li>
          `,
        )}
      </ol>
      <strong><bdi>${nameOf(term)}</bdi></strong>
      <${Tree} source=${branchesOf(topic, term.iri, axis)} empty=${`It has no ${axis}.`} />
    </div>
  `;
}
