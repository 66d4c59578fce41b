// The service's token. It lasts as long as the tab, and is never part of a URL.

import { Shared } from "./hooks.js";
import { html } from "./html.js";

const KEY = "ontocarve.token";

/** Set while requests wait for a token, to the function that lets them go on. */
const waiting = new Shared(null);
let entry;

/** Changes with each token that is entered. */
export const tokensEntered = new Shared(0);

export const hasToken = () => sessionStorage.getItem(KEY) !== null;

export const authorization = () =>
  hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(KEY)}` } : {};

export function forgetToken() {
  sessionStorage.removeItem(KEY);
  location.reload();
}

/** Requests that are refused together share one prompt. */
export function askForToken() {
  if (!waiting.value) entry = new Promise((resolve) => waiting.set(resolve));
  return entry;
}

/** It stands in for the page, which keeps its state, so there is no dialog to lose. */
export function TokenGate({ children }) {
  const goOn = waiting.use();
  function submit(event) {
    event.preventDefault();
    sessionStorage.setItem(KEY, event.target.elements.token.value.trim());
    waiting.set(null);
    tokensEntered.set(tokensEntered.value + 1);
    goOn();
  }
  const prompt = html`
    <form class="card gate" onSubmit=${submit}>
      <h1>This service needs a token</h1>
      ${
        hasToken() &&
        html`
          <p class="problem" role="alert">The service refused that token.</p>
        `
      }
      <div class="row">
        <label class="field">
          <span>Token</span>
          <input name="token" type="password" required pattern="[ -~]+" ref=${(input) => input?.focus()} />
        </label>
        <button class="primary">Continue</button>
      </div>
    </form>
  `;
  return html`
    ${goOn && prompt}
    <div hidden=${Boolean(goOn)}>${children}</div>
  `;
}
