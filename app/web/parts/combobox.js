// A search box over an ontology's terms, and one for Manchester expressions.

import { get } from "../api.js";
import { pastedText } from "../clipboard.js";
import { KEYWORDS, quoted, startOfLastName } from "../expressions.js";
import { useAnswer } from "../hooks.js";
import { html, useId, useLayoutEffect, useRef, useState } from "../html.js";
import { explained, keyOf, nameOf } from "../words.js";
import { Named } from "./terms.js";

const SHOWN = 8;
const ANY_KIND = ["class", "individual", "object_property", "data_property"];

/** `onPick(term)` gets the choice, and `onList(text)`, if given, a pasted list. */
export function TermBox({ onPick, onList, ...rest }) {
  const [text, setText] = useState("");
  function paste(event) {
    const pasted = pastedText(event.clipboardData);
    if (!onList || !/[\r\n\t]|\d[,;] *\S+\d|^\S+:\d+\s+\S/.test(pasted.trim())) return;
    event.preventDefault();
    onList(pasted);
  }
  const pick = (term) => (setText(""), onPick(term));
  return html`
    <${Combobox}
      text=${text}
      sought=${text.trim()}
      onText=${setText}
      onPick=${pick}
      onPaste=${paste}
      ...${rest}
    />
  `;
}

/** Tab completes the name that is being typed. Enter gives the text to `onEnter`, unless a match is marked.
 * `onLeave`, if given, gets it when the box is left, or holds one whole name. */
export function ExpressionBox({ value = "", onEnter, onLeave, ...rest }) {
  const [text, setText] = useState(value);
  const [isTyping, setTyping] = useState(false);
  useLayoutEffect(() => setText(value), [value]);
  const start = startOfLastName(text);
  const sought = isTyping ? text.slice(start).replace(/^'/, "").trim() : "";
  function complete(term, matches) {
    const hasNamesake = matches.some((other) => other !== term && other.label === term.label);
    const identifier = term.curie ?? `<${term.iri}>`;
    const completed = text.slice(0, start) + (hasNamesake || !term.label ? identifier : quoted(term.label));
    setText(`${completed} `);
    setTyping(false);
    if (!start && !term.kind.endsWith("property")) onLeave?.(completed);
  }
  return html`
    <${Combobox}
      text=${text}
      sought=${KEYWORDS.has(sought) ? "" : sought}
      onText=${(typed) => (setText(typed), setTyping(true))}
      onPick=${complete}
      onfocusout=${() => onLeave?.(text.trim())}
      onEnter=${() => (setTyping(false), onEnter(text.trim()))}
      ...${rest}
    />
  `;
}

/** The best match whose name the text begins. A whole name needs none, so Tab leaves the box. */
function completionOf(sought, terms) {
  const typed = sought.toLowerCase();
  const names = (term) => [nameOf(term), term.matched ?? ""].map((name) => name.toLowerCase());
  if (terms.flatMap(names).includes(typed)) return null;
  return terms.find((term) => names(term).some((name) => name.startsWith(typed)));
}

function Combobox({ path, label, kinds = ANY_KIND, text, sought, onText, onPick, onEnter, ...rest }) {
  const id = useId();
  const first = onEnter ? -1 : 0;
  const [active, setActive] = useState(first);
  const [isOpen, setOpen] = useState(false);
  const isEntered = useRef(false);
  const found = useAnswer(sought && [path, sought], (signal) =>
    get(`${path}/terms`, { q: sought, kind: kinds, limit: SHOWN }, signal),
  );
  const terms = found.last?.items ?? [];
  const isShown = isOpen && Boolean(sought) && Boolean(terms.length || (!onEnter && !found.busy));
  const completion = onEnter && isShown && (terms[active] ?? (!found.busy && completionOf(sought, terms)));

  // A fast typist means the matches of the whole text, not those still on show.
  useLayoutEffect(() => {
    if (isEntered.current && !found.busy && terms.length) onPick(terms[0], terms);
    isEntered.current &&= Boolean(found.busy);
  }, [found.busy]);

  function press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step) {
      setActive(isShown ? Math.min(Math.max(active + step, first), terms.length - 1) : first);
      setOpen(true);
    } else if (event.key === "Escape" && isShown) setOpen(false);
    else if (event.key === "Tab" && !event.shiftKey && completion) onPick(completion, terms);
    else if (event.key !== "Enter") return;
    else if (onEnter && (active < 0 || !isShown)) onEnter();
    else if (found.busy && !onEnter) isEntered.current = true;
    else if (isShown && terms[active]) onPick(terms[active], terms);
    event.preventDefault();
    event.stopPropagation();
  }

  function option(term, place) {
    const simplified = (name) => name?.toLowerCase().replace(/[\s_:]/g, "");
    const isSynonym =
      term.matched && ![nameOf(term), term.curie].map(simplified).includes(simplified(term.matched));
    // On mousedown, since a click would come after the input's blur has closed the list.
    const choose = (event) => (event.preventDefault(), onPick(term, terms));
    return html`
      <li
        key=${keyOf(term) + term.kind}
        id=${`${id}-${place}`}
        role="option"
        aria-selected=${place === active}
        onMouseDown=${choose}
      >
        <${Named} term=${term} />
        ${
          term.kind !== "class" &&
          html`
            <span class="badge">${term.kind.replace("_", " ")}</span>
          `
        }
        ${
          term.deprecated &&
          html`
            <span class="badge warn">obsolete</span>
          `
        }
        <small>${isSynonym ? `also called “${term.matched}”` : term.definition}</small>
      </li>
    `;
  }

  const nothing = html`
    <li class="hint" role="option" aria-disabled="true">
      ${found.error ? explained(found.error) : "No term matches."}
    </li>
  `;
  return html`
    <div class="combobox" data-loading=${found.busy || null}>
      <input
        type="text"
        role="combobox"
        value=${text}
        autocomplete="off"
        autocapitalize="off"
        spellcheck=${false}
        aria-label=${label}
        aria-autocomplete="list"
        aria-controls=${id}
        aria-expanded=${isShown}
        aria-activedescendant=${isShown && terms[active] ? `${id}-${active}` : null}
        onInput=${(event) => (onText(event.target.value), setActive(first), setOpen(true))}
        onKeyDown=${press}
        onBlur=${() => setOpen(false)}
        ...${rest}
      />
      <ul class="choices" id=${id} role="listbox" aria-label=${`${label}: matches`} hidden=${!isShown}>
        ${isShown && (terms.length ? terms.map(option) : nothing)}
      </ul>
    </div>
  `;
}
