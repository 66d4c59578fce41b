// A modal dialog, and the one that asks before a deletion.

import { useAction } from "../hooks.js";
import { html, useLayoutEffect, useRef, useState } from "../html.js";
import { Problem } from "./answers.js";
import { Button, Writer } from "./controls.js";

export function Dialog({ title, onClose, children }) {
  const element = useRef();
  useLayoutEffect(() => element.current.showModal(), []);
  return html`
    <dialog ref=${element} aria-label=${title} onClose=${onClose}>
      <header>
        <h2>${title}</h2>
        <${Button} class="quiet" aria-label="Close" onClick=${() => element.current.close()}>×<//>
      </header>
      ${children}
    </dialog>
  `;
}

/** A Delete button that asks first. A refusal is shown in its dialog. */
export function Deletion({ what, loses, onDelete }) {
  const [isAsking, setAsking] = useState(false);
  const deletion = useAction(async () => {
    await onDelete();
    setAsking(false);
  });
  const close = () => (setAsking(false), deletion.clear());
  return html`
    <${Writer} class="quiet" aria-label=${`Delete ${what}`} onClick=${() => setAsking(true)}>Delete<//>
    ${
      isAsking &&
      html`
        <${Dialog} title=${`Delete ${what}?`} onClose=${close}>
          <p>${loses} This cannot be undone.</p>
          <${Problem} error=${deletion.error} />
          <div class="row">
            <${Button} autofocus onClick=${close}>Keep it<//>
            <${Button} class="danger" onClick=${deletion.run}>Delete<//>
          </div>
        <//>
      `
    }
  `;
}
