// The map's plot. Colours are the style sheet's, so they follow the theme.

import { LABEL_HEIGHT, labelsOf, placeLabels } from "./labels.js";
import "../vendor/d3/d3.min.js";

const { d3 } = globalThis;
const MARGIN = 28;
const REACH = 24;
const SHAPES = {
  seed: [d3.symbolStar, 130],
  accepted: [d3.symbolStar, 80],
  rejected: [d3.symbolCross, 50],
  inside: [d3.symbolCircle, 60],
  outside: [d3.symbolCircle, 28],
};

const isSeed = (point) => point.group === "seed";

/** `points` come best first. */
export function scatter(element, given, total, pick) {
  const points = given.map((point) => ({ ...point, place: Math.round((1 - point.relevance) * total) + 1 }));
  element.onkeydown = step;
  const svg = d3.select(element).append("svg").attr("aria-hidden", "true");
  // Relevance is even over places, so on a linear scale a whole topic would have one colour.
  const strength = d3.scaleLog([Math.max(total, 2), 1], [0, 100]);
  const lines = svg.append("g");
  const marks = svg
    .append("g")
    .selectAll("path")
    .data(points.toReversed())
    .join("path")
    .style("--strength", (point) => `${strength(point.place)}%`);
  const ring = svg.append("circle").attr("class", "ring");
  const labels = svg.append("g");
  marks.filter(isSeed).raise();
  const zooming = d3.zoom().scaleExtent([1, 60]).on("zoom", draw);
  let picked, hovered, placed;

  function draw() {
    const { width, height } = element.getBoundingClientRect();
    if (!width) return;
    zooming.translateExtent([
      [0, 0],
      [width, height],
    ]);
    const transform = d3.zoomTransform(svg.node());
    const x = d3.scaleLinear(
      d3.extent(points, (point) => point.x),
      [MARGIN, width - MARGIN],
    );
    const y = d3.scaleLinear(
      d3.extent(points, (point) => point.y),
      [height - MARGIN, MARGIN],
    );
    for (const point of points) point.at = transform.apply([x(point.x), y(point.y)]);
    marks.attr("transform", (point) => `translate(${point.at})`);
    ring.attr("r", picked ? 11 : 0).attr("transform", picked && `translate(${picked.at})`);
    placed = placeLabels(points, width, height);
    lines
      .selectAll("polyline")
      .data(placed.filter(({ lineEnd }) => lineEnd))
      .join("polyline")
      .attr("points", ({ point, lineEnd }) => `${point.at} ${lineEnd}`);
    showLabels();
  }

  /** Labels stay where they are under the pointer. A point that has none gets one only while it is met. */
  function showLabels() {
    const unlabelled = [...new Set([picked, hovered])].filter(
      (point) => point && !placed.some((label) => label.point === point),
    );
    const passing = unlabelled.map((point) => {
      const label = labelsOf(point).find(({ left, right }) => left > 0 && right < element.clientWidth);
      return label ?? labelsOf(point)[0];
    });
    const isStrong = (point) => isSeed(point) || point === hovered || point === picked;
    labels
      .selectAll("text")
      .data([...placed, ...passing])
      .join("text")
      .attr("class", ({ point }) => (isStrong(point) ? "strong" : point.group))
      .attr("x", (label) => label.left)
      .attr("y", (label) => label.middle)
      .text((label) => label.text);
  }

  function nearest(event) {
    const [x, y] = d3.pointer(event);
    const isUnder = ({ left, right, middle }) =>
      left <= x && x <= right && Math.abs(middle - y) <= LABEL_HEIGHT / 2;
    const label = placed.find(isUnder);
    if (label) return label.point;
    const distance = (point) => Math.hypot(point.at[0] - x, point.at[1] - y);
    const point = d3.least(points, distance);
    return distance(point) < REACH ? point : null;
  }

  function choose(point) {
    if (!point) return;
    picked = point;
    draw();
    pick(point);
  }

  function hover(point) {
    if (point === hovered) return;
    hovered = point;
    showLabels();
  }

  function step(event) {
    const by = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    choose(points[Math.max(points.indexOf(picked) + by, 0)]);
    svg.call(zooming.translateTo, ...d3.zoomTransform(svg.node()).invert(picked.at));
  }

  svg
    .call(zooming)
    .on("click", (event) => choose(nearest(event)))
    .on("pointermove", (event) => hover(nearest(event)))
    .on("pointerleave", () => hover(null));
  const resizing = new ResizeObserver(draw);
  resizing.observe(element);
  draw();

  return {
    zoom: (factor) => svg.call(zooming.scaleBy, factor, (picked ?? points[0]).at),
    mark(standingOf) {
      const shape = (point) => d3.symbol(...SHAPES[standingOf(point)])();
      marks.attr("d", shape).attr("class", (point) => `mark ${standingOf(point)}`);
    },
    remove() {
      resizing.disconnect();
      svg.remove();
    },
  };
}
