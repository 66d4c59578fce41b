// The ranked terms, each with its definition and the reason for it.

import { follow, post } from "../api.js";
import { button, h, hint, progress, Region } from "../dom.js";
import { change, wholeNumber } from "../state.js";
import { count, definition, manchester, named, nameOf, number } from "../terms.js";
import { relevanceDigits } from "../topic.js";

const PAGE = 50;
const BEFORE_THE_CUT = 3;
const MOST_PER_REASON = 3;

export function needsSeeds() {
  return h(
    "div.empty",
    h("h1", "Start with a seed"),
    h(
      "p",
      "Search for a few terms that are typical of your topic. Every other term is then ranked by how near it is to them.",
    ),
  );
}

export function judgements(topic, term, place) {
  const judgement = (text, role) =>
    button(text, () => topic.assign([term], role), {
      kind: role,
      "aria-label": `${text} ${nameOf(term)}`,
      "data-focus": `${role}-${place}`,
    });
  return h("div.judgements", judgement("Accept", "accept"), judgement("Reject", "reject"));
}

export function rankingView(topic) {
  const region = new Region();

  async function render(state) {
    if (!state.seed.length) return needsSeeds();
    const [least, offset] = [state.seed.length + state.accept.length, wholeNumber(state.offset) ?? 0];
    const [page, cut] = await Promise.all([
      topic.ask("rank", { ...topic.ranking(state), offset: least + offset, limit: PAGE }),
      topic.cut(state),
    ]);
    const rows = page.items.map((term, index) => {
      const place = page.offset + index + 1;
      const edge = place === cut.size + 1 && h("li.cut", `Σ′ ends here, after ${count(cut.size, "term")}`);
      return [edge, row(term, place, cut, judgements(topic, term, index))];
    });
    return [
      h("header", h("h1", "Ranked terms"), pager(page, offset, cut, "above")),
      rows.length ? h("ol.ranking.card", rows) : hint("There are no more terms."),
      h("footer", pager(page, offset, cut, "below")),
    ];
  }

  function pager(page, offset, cut, position) {
    const step = (text, to, disabled) => {
      const go = () => {
        change({ offset: Math.max(to, 0) || null });
        region.element.scrollIntoView();
      };
      return button(text, go, { kind: "quiet", disabled, "data-focus": `${text}-${position}` });
    };
    const last = page.offset + page.items.length;
    const cutIsElsewhere = cut.size < page.offset || cut.size > last;
    return h(
      "div.row.pager",
      h("span.hint", `${number(Math.min(page.offset + 1, last))}–${number(last)} of ${number(page.total)}`),
      cutIsElsewhere && step("Go to the cut", cut.size - cut.least - BEFORE_THE_CUT),
      step("Previous", offset - PAGE, offset === 0),
      step("Next", offset + PAGE, last >= page.total),
    );
  }

  function offerEmbedding() {
    const embed = async (signal, show) => {
      const { id } = await post(`${topic.path}/embeddings`, {});
      await follow(`/v1/embeddings/${id}`, (embedding) => show(progress(embedding)), signal);
      location.reload();
    };
    return h(
      "div.empty",
      h("h1", "This ontology has no embedding yet"),
      h("p", "Ranking needs one."),
      button("Embed it", () => region.run(embed), { kind: "primary" }),
    );
  }

  function update(state) {
    region.load([topic.selection(state), state.offset], () =>
      render(state).catch((error) =>
        error.code === "no_embedding" ? offerEmbedding() : Promise.reject(error),
      ),
    );
  }

  return { element: region.element, update };
}

function row(term, place, cut, controls) {
  return h(
    place <= cut.size ? "li.inside" : "li",
    h(
      "div.place",
      h("span", number(place)),
      h("small", { title: "Relevance" }, number(term.relevance, relevanceDigits(cut.total))),
    ),
    h("div.about", h("h2", named(term)), definition(term.definition), reason(term)),
    controls,
  );
}

function reason({ nearest_seed: seed, reason }) {
  if (!seed || !reason) return null;
  const listed = (lead, texts) =>
    texts.length > 0 && h("li", `${lead} ${texts.slice(0, MOST_PER_REASON).join(", ")}`);
  return h(
    "ul.reason",
    h("li", h("bdi", reason.summary)),
    reason.axioms.length > 0 && h("li", manchester(reason.axioms[0])),
    listed("both link to", reason.links.map(nameOf)),
    listed(
      "both say",
      reason.words.map((word) => `“${word}”`),
    ),
    listed("both are in", reason.term_sets),
  );
}
