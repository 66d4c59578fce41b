// The switch between light and dark.

import { html, useLayoutEffect, useMemo, useState } from "./html.js";
import { Button } from "./parts/controls.js";

const THEME_KEY = "ontocarve.theme";

/** The system's, until another is chosen. */
export function Theme() {
  const system = useMemo(() => matchMedia("(prefers-color-scheme: dark)"), []);
  const ofSystem = () => (system.matches ? "dark" : "light");
  const wanted = () => localStorage.getItem(THEME_KEY) ?? ofSystem();
  const [theme, setTheme] = useState(wanted);
  system.onchange = () => setTheme(wanted());
  useLayoutEffect(() => void (document.documentElement.dataset.theme = theme), [theme]);
  const other = theme === "dark" ? "light" : "dark";
  function toggle() {
    if (other === ofSystem()) localStorage.removeItem(THEME_KEY);
    else localStorage.setItem(THEME_KEY, other);
    setTheme(other);
  }
  return html`
    <${Button} class="quiet" onClick=${toggle}>${other === "dark" ? "Dark" : "Light"}<//>
  `;
}
