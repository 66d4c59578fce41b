// Groups of similar individuals, each with a description and its most typical member.

import { html } from "../html.js";
import { Figures } from "../parts/tables.js";
import { TermList } from "../parts/term-list.js";
import { Manchester, TermLink } from "../parts/terms.js";
import { count, number } from "../words.js";

export function Clusters({ clusters, silhouette, sampled }) {
  const percent = (share) => `${number(100 * share)}%`;
  const cluster = ({ medoid, size, description, members }) => html`
    <li>
      <h3><${Manchester} text=${description.expression} /></h3>
      <p class="hint">
        ${percent(description.recall)} of its ${count(size, "member")} fit this description.
        ${percent(description.precision)} of all who fit it are members.
      </p>
      <p>
        Most typical:
        <${TermLink} term=${medoid} />
      </p>
      <${TermList} terms=${members} label="Members" rows=${4} />
    </li>
  `;
  return html`
    <${Figures}
      figures=${[["Silhouette", number(silhouette, 2), "Near 1 the groups stand well apart, and near 0 they overlap."]]}
    />
    ${
      sampled &&
      html`
        <p class="hint">Individuals with rare features were added to the nearest group afterwards.</p>
      `
    }
    <ul class="clusters">
      ${clusters.map(cluster)}
    </ul>
  `;
}
