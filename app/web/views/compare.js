// The choice between comparing classes and comparing individuals.

import { html } from "../html.js";
import { Switch } from "../parts/controls.js";
import { change } from "../state.js";
import { Distances } from "./distances.js";
import { Classes } from "./similarity.js";

export function Compare({ topic, now }) {
  const hasIndividuals = topic.ontology.counts.individuals > 0;
  const among = hasIndividuals && now.among === "individuals" ? "individuals" : "classes";
  const choose = (chosen) => change({ among: chosen, a: null, b: null });
  return html`
    <div class="compare">
      <h1>Compare</h1>
      ${
        hasIndividuals &&
        html`
          <${Switch}
            choices=${{ classes: "Classes", individuals: "Individuals" }}
            value=${among}
            onChoose=${choose}
          />
        `
      }
      <${among === "classes" ? Classes : Distances} topic=${topic} now=${now} />
    </div>
  `;
}
