// Buttons and fields.

import { Shared } from "../hooks.js";
import { html } from "../html.js";

export const mayWrite = new Shared(true);

/**
 * A double click counts once, unless the button `repeats`. Its second half would undo the first, or hit
 * whatever has moved under the pointer.
 */
export function Button({ children, onClick, repeats, ...rest }) {
  const click = (event) => (event.detail > 1 && !repeats ? event.preventDefault() : onClick?.(event));
  return html`
    <button type="button" onClick=${click} ...${rest}>${children}</button>
  `;
}

/** A button that changes what the service stores. */
export function Writer(attributes) {
  const off = !mayWrite.use() && { disabled: true, title: "Your token can only read." };
  return html`
    <${Button} ...${attributes} ...${off} />
  `;
}

export function FileButton({ label, onFile, children, ...rest }) {
  function choose({ target }) {
    onFile(target.files[0]);
    target.value = "";
  }
  return html`
    <label class="file" ...${rest}>
      <input class="unseen" type="file" aria-label=${label} onChange=${choose} />
      ${children}
    </label>
  `;
}

export const Field = ({ label, children }) => html`
  <label class="field">
    <span>${label}</span>
    ${children}
  </label>
`;

/** `choices` maps each value to its text. */
export const Select = ({ choices, value, onChoose, ...rest }) => html`
  <select value=${value ?? ""} onChange=${(event) => onChoose(event.target.value)} ...${rest}>
    ${Object.entries(choices).map(
      ([each, text]) => html`
        <option value=${each}>${text}</option>
      `,
    )}
  </select>
`;

export const Switch = ({ choices, value, onChoose }) => html`
  <div class="switch">
    ${Object.entries(choices).map(
      ([each, text]) => html`
        <${Button} aria-pressed=${each === value} onClick=${() => onChoose(each)}>${text}<//>
      `,
    )}
  </div>
`;

export const Chip = ({ kind, name, onRemove, children }) => html`
  <li class="chip ${kind}">
    ${children}
    <${Button} aria-label=${`Remove ${name}`} onClick=${onRemove}>×<//>
  </li>
`;

export const NameInput = (attributes) => html`
  <input
    name="title"
    type="text"
    required
    pattern=".*\\S.*"
    maxlength="200"
    placeholder="Name"
    title="A name that is not blank"
    ...${attributes}
  />
`;
