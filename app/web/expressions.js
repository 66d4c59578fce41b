// Manchester expressions, as they are typed.

export const QUOTED_OR_WORD = /('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|<[^\s<>]+>|[^\s(){}[\],]+)/;

export const KEYWORDS = new Set("and or not some only value min max exactly inverse Self o".split(" "));

/** In "knows som Man" the whole is read as one unknown name. This names the word that is at fault. */
export function misspeltKeyword(name) {
  const letters = (word) => [...word].sort().join("");
  const isSlipFor = (word, keyword) =>
    letters(word) === letters(keyword) ||
    [
      [word, keyword],
      [keyword, word],
    ].some(([long, short]) => [...long].some((_, at) => long.slice(0, at) + long.slice(at + 1) === short));
  for (const word of name.split(/\s+/).slice(1, -1)) {
    const meant = ["and", "some", "only", "value", "exactly"].find(
      (keyword) => word.length > 2 && isSlipFor(word.toLowerCase(), keyword),
    );
    if (meant && meant !== word) return `“${word}” is no keyword. Did you mean “${meant}”?`;
  }
  return null;
}

export const isOneName = (expression) =>
  !expression.split(QUOTED_OR_WORD).some((part) => KEYWORDS.has(part) || /^[\s(){}]*[({]/.test(part));

/** After the last keyword, bracket or quoted name. */
export function startOfLastName(text) {
  const ends = [...text.matchAll(/'(?:[^'\\]|\\.)*'|'.*$|<[^<>]*>|[(){},]|[^\s(){},]+(?=[\s(){},])/g)].filter(
    ([token]) => KEYWORDS.has(token) || /^('.*'|<.*>|[(){},])$/.test(token),
  );
  const end = ends.length ? ends.at(-1).index + ends.at(-1)[0].length : 0;
  return end + text.slice(end).search(/\S|$/);
}

/** A name as a Manchester expression takes it. */
export const quoted = (name) => (/^[\w:-]+$/.test(name) ? name : `'${name.replace(/['\\]/g, "\\$&")}'`);

/** With its names as they are read: in curly quotes, and with no escapes. */
export const readable = (expression) =>
  expression
    .split(QUOTED_OR_WORD)
    .map((part) => (/^'.+'$/s.test(part) ? `‘${part.slice(1, -1).replace(/\\(.)/g, "$1")}’` : part))
    .join("");
