// Where the map's labels go.

import { nameOf, shortened } from "../words.js";

const DOT = 6;
const LETTERS = 32;
const AREA_EACH = 9_000;
const FEW_SEEDS = 20;
const BACKGROUND_SHARE = 0.25;
export const LABEL_HEIGHT = 15;
/** How far from its point a label may stand. At any but the first, a line leads to it. */
const GAPS = { background: [9], top: [9, 24, 42], seed: [9, 24, 42, 64, 90, 120, 160, 210] };
const DIRECTIONS = [0, 4, 6, 2, 7, 1, 5, 3].map((eighth) => (eighth * Math.PI) / 4);

const ruler = document.createElement("canvas").getContext("2d");

/** The places for a point's label, best first. */
export function labelsOf(point, gaps = GAPS.background) {
  const text = shortened(nameOf(point), LETTERS);
  ruler.font = "600 11.5px system-ui, sans-serif";
  const length = ruler.measureText(text).width;
  const place = (gap) => (angle) => {
    const end = [point.at[0] + gap * Math.cos(angle), point.at[1] + gap * Math.sin(angle)];
    const side = Math.round(Math.cos(angle));
    const left = end[0] + ((side - 1) * length) / 2;
    const middle = end[1] + (side ? 0 : (Math.sin(angle) * LABEL_HEIGHT) / 2);
    return { point, text, left, right: left + length, middle, lineEnd: gap > gaps[0] && end };
  };
  return gaps.flatMap((gap) => DIRECTIONS.map(place(gap)));
}

/**
 * Best point first, each label that covers no dot and no other label. A few seeds are always named, and the
 * background only enough to show what lies around the topic.
 */
export function placeLabels(points, width, height) {
  const shown = points.filter(({ at: [x, y] }) => x >= 0 && x <= width && y >= 0 && y <= height);
  const dots = shown.map(({ at: [x, middle] }) => ({ left: x, right: x, middle }));
  const placed = [];
  const meets = (label, reach) => (other) =>
    Math.abs(other.middle - label.middle) < reach &&
    label.left < other.right + DOT &&
    other.left < label.right + DOT;
  const isFree = (label) =>
    label.left > 0 &&
    label.right < width &&
    label.middle > DOT &&
    label.middle < height - DOT &&
    !placed.some(meets(label, LABEL_HEIGHT));
  const fits = (label) => isFree(label) && !dots.some(meets(label, (LABEL_HEIGHT + DOT) / 2));
  const { seed = [], top = [], background = [] } = Object.groupBy(shown, ({ group }) => group);
  const [named, others] = seed.length <= FEW_SEEDS ? [seed, top] : [[], [...seed, ...top]];
  for (const point of named) {
    const places = labelsOf(point, GAPS.seed);
    placed.push(places.find(fits) ?? places.find(isFree) ?? places[0]);
  }
  function fill(candidates, gaps, share) {
    const most = placed.length + (share * width * height) / AREA_EACH;
    for (const point of candidates) {
      const label = placed.length < most && labelsOf(point, gaps).find(fits);
      if (label) placed.push(label);
    }
  }
  fill(others, GAPS.top, 1 - BACKGROUND_SHARE);
  fill(background, GAPS.background, BACKGROUND_SHARE);
  return placed;
}
