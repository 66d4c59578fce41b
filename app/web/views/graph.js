// A small result as a graph: each class to the right of its superclasses, with its links to others.

import { html, useState } from "../html.js";
import { linkTo } from "../state.js";
import { shortened } from "../words.js";

const NODE = { width: 150, height: 32, letters: 22, line: 13 };
const STEP = { x: 195, y: 40 };
const MARGIN = 60;
const SWEEPS = 4;

/** `graph` is in the OBO Graphs format. */
export function Drawing({ graph, focus }) {
  const [met, meet] = useState(null);
  const nameOf = (id) => graph.nodes.find((node) => node.id === id)?.lbl ?? id.split(/[#/]/).at(-1);
  const ids = graph.nodes.filter(({ type }) => type === "CLASS").map(({ id }) => id);
  const edges = edgesOf(graph).filter(
    ({ sub, obj }) => sub !== obj && ids.includes(sub) && ids.includes(obj),
  );
  const places = layOut(ids, edges);
  const extent = (axis) => Math.max(0, ...[...places.values()].map((place) => place[axis]));

  const isMet = ({ sub, obj }) => met === sub || met === obj;

  function edge({ sub, pred, obj }) {
    const [from, to] = [places.get(sub), places.get(obj)];
    const [x1, x2] = [from.x + (to.x >= from.x ? NODE.width : 0), to.x + (to.x > from.x ? 0 : NODE.width)];
    const [y1, y2] = [from.y + NODE.height / 2, to.y + NODE.height / 2];
    const middle = from.x === to.x ? x1 + MARGIN * 0.8 : (x1 + x2) / 2;

    return html`
      <g class="edge ${pred === "is_a" ? "" : "link"} ${isMet({ sub, obj }) ? "met" : met ? "faint" : ""}">
        <path d="M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}" marker-end="url(#arrow)" />
        ${
          isMet({ sub, obj }) &&
          pred !== "is_a" &&
          html`
            <text x=${middle} y=${(y1 + y2) / 2}>${nameOf(pred)}</text>
          `
        }
      </g>
    `;
  }

  const node = ([id, { x, y }]) => html`
    <a
      href=${linkTo({ term: id })}
      class=${focus.has(id) ? "focus" : "supporting"}
      onPointerEnter=${() => meet(id)}
      onPointerLeave=${() => meet(null)}
      onFocus=${() => meet(id)}
    >
      <title>${nameOf(id)}</title>
      <rect x=${x} y=${y} width=${NODE.width} height=${NODE.height} rx="5" />
      ${linesOf(nameOf(id)).map(
        (line, row, { length }) => html`
          <text x=${x + NODE.width / 2} y=${y + NODE.height / 2 + (row - (length - 1) / 2) * NODE.line}>
            ${line}
          </text>
        `,
      )}
    </a>
  `;

  return html`
    <p class="hint">A solid arrow is “is a”. Point at a class to name its other links.</p>
    <svg class="graph" width=${extent("x") + NODE.width + MARGIN} height=${extent("y") + STEP.y}>
      <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto">
        <path d="M0 0L8 4L0 8z" />
      </marker>
      <g>${edges.filter((each) => !isMet(each)).map(edge)}</g>
      ${[...places].map(node)}
      <g>${edges.filter(isMet).map(edge)}</g>
    </svg>
  `;
}

/** A name on one line or two. */
function linesOf(name) {
  const end = name.length > NODE.letters ? name.lastIndexOf(" ", NODE.letters) : -1;
  return (end > 0 ? [name.slice(0, end), name.slice(end + 1)] : [name]).map((line) =>
    shortened(line, NODE.letters),
  );
}

function edgesOf({ edges = [], logicalDefinitionAxioms: definitions = [] }) {
  const defining = definitions.flatMap(({ definedClassId: sub, genusIds = [], restrictions = [] }) => [
    ...genusIds.map((obj) => ({ sub, pred: "is_a", obj })),
    ...restrictions.map(({ propertyId: pred, fillerId: obj }) => ({ sub, pred, obj })),
  ]);
  return [
    ...new Map(
      [...edges, ...defining].map((edge) => [[edge.sub, edge.pred, edge.obj].join(" "), edge]),
    ).values(),
  ];
}

/** Columns by depth. Within each, a class moves toward the mean height of its neighbours. */
function layOut(ids, edges) {
  const depths = new Map(ids.map((id) => [id, 0]));
  const kinds = edges.filter(({ pred }) => pred === "is_a");
  for (const _ of ids)
    for (const { sub, obj } of kinds) depths.set(sub, Math.max(depths.get(sub), depths.get(obj) + 1));
  const columns = [...Map.groupBy(ids, (id) => depths.get(id))]
    .sort(([a], [b]) => a - b)
    .map(([, column]) => column);
  const tallest = Math.max(...columns.map(({ length }) => length));
  const places = new Map();
  const put = (column, depth) =>
    column.forEach((id, row) =>
      places.set(id, {
        x: 1 + depth * STEP.x,
        y: ((row + 0.5) * tallest * STEP.y) / column.length - NODE.height / 2,
      }),
    );
  const pull = (id) => {
    const heights = kinds.flatMap(({ sub, obj }) =>
      sub === id ? places.get(obj).y : obj === id ? places.get(sub).y : [],
    );
    return heights.length ? heights.reduce((sum, y) => sum + y) / heights.length : places.get(id).y;
  };
  columns.forEach(put);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    columns.forEach((column, depth) =>
      put(
        column.sort((a, b) => pull(a) - pull(b)),
        depth,
      ),
    );
  }
  return places;
}
