// A result as a file, or as a link for Protégé.

import { ask, download, urlOf } from "../api.js";
import { useAction, useAnswer } from "../hooks.js";
import { html, useState } from "../html.js";
import { Answer, Problem } from "../parts/answers.js";
import { Button, Select } from "../parts/controls.js";
import { count, SYNTAXES } from "../words.js";

export function TakeAway({ fragment: { id, path }, fileName }) {
  const [format, setFormat] = useState("owl");
  const [isLinked, setLinked] = useState(false);
  const name = fileName.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  const saving = useAction(() => download(`${path}/content`, { format }, `${name}.${format}`));
  const savingRest = useAction(() =>
    download(`${path}/content`, { format, left_out: true }, `${name}-left-out.ofn`),
  );
  const link = useAnswer(isLinked && format, (signal) => ask("/v1/links", { fragment: id, format }, signal));
  return html`
    <div class="row">
      <${Select}
        aria-label="Syntax"
        choices=${SYNTAXES}
        value=${format}
        onChoose=${(chosen) => (setFormat(chosen), saving.clear())}
      />
      <${Button} class="primary" onClick=${saving.run}>Download<//>
      <${Button} aria-expanded=${isLinked} onClick=${() => setLinked(!isLinked)}>Link for Protégé<//>
    </div>
    <${Problem} error=${saving.error ?? savingRest.error} />
    ${
      saving.value > 0 &&
      html`
        <p class="notice" role="status">
          ${SYNTAXES[format]} has no way to write ${count(saving.value, "statement")}, counting annotations
          and declarations as well as logical axioms.
          <${Button} class="link" onClick=${savingRest.run}>Download those<//>
        </p>
      `
    }
    <${Answer} to=${link}>
      ${({ url, expires_at: expiry }) => html`
        <${Link} key=${url} url=${urlOf(url)} expiry=${expiry} />
      `}
    <//>
  `;
}

function Link({ url, expiry }) {
  const copying = useAction(() =>
    navigator.clipboard.writeText(url).then(
      () => "Copied",
      () => "Not allowed: select the link and copy it",
    ),
  );
  // Browsers give the clipboard only to pages on localhost or HTTPS.
  return html`
    <div class="row">
      <input
        type="text"
        readonly
        value=${url}
        aria-label="Link for Protégé"
        onFocus=${(event) => event.target.select()}
      />
      ${
        navigator.clipboard &&
        html`
          <${Button} onClick=${copying.run}>Copy<//>
        `
      }
      <span class="hint" role="status">${copying.value}</span>
    </div>
    <p class="hint">
      In Protégé, choose File › Open from
      URL.${expiry && ` Anyone can use it until ${new Date(expiry).toLocaleString()}.`}
    </p>
  `;
}
