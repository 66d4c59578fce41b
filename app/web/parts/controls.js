// The pieces that every view is made of.

import { Shared, useAction, useAnswer } from "../hooks.js";
import { html, useLayoutEffect, useRef, useState } from "../html.js";
import { explained, nameOf, number } from "../words.js";
import { misspeltKeyword, Named } from "./terms.js";

const PAGE = 50;
export const UNMATCHED = {
  mangled: "is an id that a spreadsheet took for a number",
  unknown: "is no term here",
  ambiguous: "could mean several",
  excluded: "is excluded from the source",
  wrong_kind: "is another kind of term",
};

export const mayWrite = new Shared(true);

export const Button = ({ children, ...rest }) => html`
  <button type="button" ...${rest}>${children}</button>
`;

/** A button that changes what the service stores. */
export function Writer({ disabled, ...rest }) {
  const off = !mayWrite.use() && { disabled: true, title: "Your token can only read." };
  return html`
    <${Button} disabled=${disabled} ...${rest} ...${off} />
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

export function Progress({ of: { progress, stage } }) {
  const text = stage ?? "waiting for a worker";
  return html`
    <div class="progress">
      <progress value=${progress} aria-label=${text} />
      <span>${text}</span>
    </div>
  `;
}

/** `onMatch(term, name)`, if given, gets the near match that is chosen for a name. */
export function Problem({ error, onMatch, children }) {
  const names = (error?.code === "unresolved_terms" && error.terms) || [];
  const unmatched = ({ term, reason, matches }) =>
    misspeltKeyword(term)
      ? html`
          <li>${misspeltKeyword(term)}</li>
        `
      : html`
          <li>
            “${term}” ${UNMATCHED[reason] ?? "is no term here"}.
            <${Matches} matches=${matches} onMatch=${onMatch && ((match) => onMatch(match, term))} />
          </li>
        `;
  return (
    error &&
    html`
      <div class="problem" role="alert">
        ${
          names.length
            ? html`
                <ul>
                  ${names.slice(0, 200).map(unmatched)}
                </ul>
              `
            : html`
                <p>${explained(error)}</p>
              `
        }
        ${children}
      </div>
    `
  );
}

export function Matches({ matches, onMatch, lead = "Did you mean" }) {
  const offer = (match) =>
    onMatch
      ? html`
          <${Button} class="link" onClick=${() => onMatch(match)}><${Named} term=${match} /><//>
        `
      : nameOf(match);
  return (
    matches?.length > 0 &&
    html`
      ${lead} ${matches.map((match, place) => [place > 0 && ", ", offer(match)])}?
    `
  );
}

/** Shows an answer through the function that is its child. With `keep`, the last one stays until the next. */
export function Answer({ to, keep, onMatch, children: show }) {
  const value = keep ? to.last : to.value;
  if (to.error)
    return html`
      <${Problem} error=${to.error} onMatch=${onMatch} />
    `;
  if (to.progress)
    return html`
      <${Progress} of=${to.progress} />
    `;
  if (value === undefined)
    return (
      to.busy &&
      html`
        <p class="hint working">Working…</p>
      `
    );
  return html`
    <div class="answer" aria-busy=${Boolean(to.busy)}>${show(value)}</div>
  `;
}

/** Each figure is `[name, value, meaning]`. */
export const Figures = ({ figures }) => html`
  <dl class="figures">
    ${figures.filter(Boolean).map(
      ([name, value, meaning]) => html`
        <div>
          <dt>${name}</dt>
          <dd>${value}</dd>
          ${
            meaning &&
            html`
              <dd class="hint">${meaning}</dd>
            `
          }
        </div>
      `,
    )}
  </dl>
`;

export const Table = ({ header, rows }) => html`
  <table>
    <thead>
      <tr>
        ${header.map(
          (title) => html`
            <th scope="col">${title}</th>
          `,
        )}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) => html`
          <tr>
            ${row.map(
              (cell) => html`
                <td>${cell}</td>
              `,
            )}
          </tr>
        `,
      )}
    </tbody>
  </table>
`;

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

/** A list that grows on request. `load({limit}, signal)` gives `{items, total}`, and its child shows an item. */
export function GrowingList({ of, load, empty, children: show, ...rest }) {
  const key = JSON.stringify(of);
  const [grown, setGrown] = useState({});
  const limit = grown.key === key ? grown.limit : PAGE;
  const page = useAnswer([key, limit], (signal, report) => load({ limit }, signal, report));
  const more = ({ items }) => setGrown({ key, limit: items.length * 2 });
  return html`
    <${Answer} to=${page} keep>
      ${(shown) => html`
        ${
          shown.total
            ? html`
                <ul ...${rest}>
                  ${shown.items.map(show)}
                </ul>
              `
            : html`
                <p class="hint">${empty}</p>
              `
        }
        ${
          shown.total > shown.items.length &&
          html`
            <${Button} class="link" onClick=${() => more(shown)}>
              Show more (${number(shown.total - shown.items.length)} left)
            <//>
          `
        }
      `}
    <//>
  `;
}
