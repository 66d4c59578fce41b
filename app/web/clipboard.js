// Pasted cells, as text that the service's reader of term files takes.

const CELL = /"((?:[^"]|"")*)"(?=[\t\r\n]|$)|[^\t\r\n]+/g;
const PLAIN_CELL = /[^\t\r\n]+/g;

/**
 * Spreadsheets do not escape a cell's own quotes, which a CSV reader would take for the start of a long cell.
 * Excel quotes only the cells that hold a line break or a tab, and LibreOffice none.
 */
export function pastedText(clipboard) {
  const [text, markup] = ["text/plain", "text/html"].map((type) => clipboard.getData(type));
  if (!/<table/i.test(markup)) return text;
  if (/"generator" content="LibreOffice/.test(markup)) return text.replace(PLAIN_CELL, escaped);
  return text.replace(CELL, (cell, inner) =>
    escaped(/[\t\n]/.test(cell) ? inner.replaceAll('""', '"').replace(/\s+/g, " ") : cell),
  );
}

const escaped = (cell) => (cell.includes('"') ? `"${cell.replaceAll('"', '""')}"` : cell);
