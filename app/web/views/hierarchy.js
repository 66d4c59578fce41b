// The inferred hierarchy, by kinds or by parts, and a term's place in it.

import { useAnswer } from "../hooks.js";
import { html, useRef } from "../html.js";
import { TermLink } from "../parts/terms.js";
import { Tree } from "../parts/tree.js";
import { nameOf, number } from "../words.js";

export const THING = "http://www.w3.org/2002/07/owl#Thing";
const LONGEST_PATH = 30;
export const AXES = { kinds: { up: "parents", down: "children" }, parts: { up: "wholes", down: "parts" } };

/** What a `Tree` needs to go down from a term, or from the top, by kinds or by parts. */
function branchesOf(topic, root, axis, revealed = new Map()) {
  const { down } = AXES[axis];
  return {
    key: [root, axis],
    revealed,
    startsOpen: (term) => term.isOnlyRoot,
    async level(parent, { limit }, signal, report) {
      if (!parent && !root) {
        const { items, total } = await topic.roots(limit, report);
        return { items: items.map((term) => ({ ...term, isOnlyRoot: total === 1 })), total };
      }
      const below = (await topic.term(parent?.iri ?? root, report))[down];
      const shown = below.filter(({ iri }, place) => place < limit || revealed.has(iri));
      return { items: shown.map((term) => ({ ...term, children: term[down] })), total: below.length };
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

/** One way down from the top to a term, through the narrowest parent at each step. */
async function pathTo(topic, term, axis) {
  const { up, down } = AXES[axis];
  const above = [];
  for (let next = term; above.length < LONGEST_PATH;) {
    const fresh = next[up].filter(
      ({ iri }) => iri !== THING && ![term, ...above].some((each) => each.iri === iri),
    );
    if (!fresh.length) break;
    above.unshift(fresh.reduce((best, each) => (each[down] < best[down] ? each : best)));
    next = await topic.term(above[0].iri);
  }
  return above;
}

/** The whole hierarchy. It opens down to the term whose panel is open, unless that is on show already. */
export function WholeHierarchy({ topic, now }) {
  const element = useRef();
  const revealed = useRef(new Map()).current;
  useAnswer(now.term, async (signal) => {
    if (element.current.querySelector("[aria-current]")) return;
    const term = await topic.term(now.term);
    const above = await pathTo(topic, term, "kinds");
    signal.throwIfAborted();
    for (const { iri } of [...above, term]) revealed.set(iri, { isGoal: iri === term.iri });
  });
  return html`
    <section class="card hierarchy" aria-label="Hierarchy" ref=${element}>
      <${Tree} source=${branchesOf(topic, null, "kinds", revealed)} empty="It has no classes." />
    </section>
  `;
}

/** The way down to a term, and then what is below it. */
export function Place({ topic, term, axis }) {
  const path = useAnswer(term.iri, () => pathTo(topic, term, axis));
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
