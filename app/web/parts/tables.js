// Figures and tables.

import { html } from "../html.js";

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
