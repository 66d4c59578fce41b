// Files on their way to the service. They go on, and stay listed, whichever view is on show.

import { follow, store, upload } from "./api.js";
import { Shared } from "./hooks.js";

/** Each is `{name, content, progress}` or, once it has failed, `{name, content, error}`. */
export const sending = new Shared([]);

/** The last upload that the service took, as `{id, isRepeat}`. */
export const arrived = new Shared(null);

const known = new Set();

/** So that a file that is dropped again can be told from a new one. */
export const noteUploads = (ontologies) => ontologies.forEach(({ id }) => known.add(id));

export const dismiss = (entry) => sending.set(sending.value.filter((other) => other !== entry));

export const fileEntry = (file) => ({ name: file.name, content: async () => file });

/** A folder goes as one zip, in which the service finds the ontology with its imports. */
export function droppedEntries({ items }) {
  const files = [...items].filter((item) => item.kind === "file");
  return files.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory
      ? { name: entry.name, content: () => zipped(entry) }
      : fileEntry(item.getAsFile());
  });
}

/** Files that come together may import each other, so one that failed for that is read again after the rest. */
export async function sendAll(entries) {
  let unread = (await Promise.all(entries.map(send))).filter(Boolean);
  while (unread.length > 1) {
    const outcomes = await Promise.allSettled(unread.map(({ id }) => follow(`/v1/ontologies/${id}`)));
    const lacking = unread.filter((_, place) => outcomes[place].reason?.code === "missing_import");
    if (lacking.length === unread.length) return;
    await Promise.allSettled(lacking.map(({ id }) => store(`/v1/ontologies/${id}/retry`)));
    if (lacking.length) arrived.set({ id: lacking[0].id });
    unread = lacking;
  }
}

async function send(entry) {
  const show = (news) => {
    Object.assign(entry, { progress: null, error: null }, news);
    sending.set([...new Set([...sending.value, entry])]);
  };
  show({ progress: { progress: 0, stage: "sending" } });
  try {
    const name = entry.name.replace(/(?<=.)\.[a-z]\w*(\.gz|\.zip)?$/i, "");
    const ontology = await upload(await entry.content(), { name }, (progress) => show({ progress }));
    arrived.set({ id: ontology.id, isRepeat: known.has(ontology.id) });
    dismiss(entry);
    return ontology;
  } catch (error) {
    show({ error });
    return null;
  }
}

async function zipped(folder) {
  const { downloadZip } = await import("./vendor/client-zip/client-zip.js");
  return downloadZip(filesIn(folder)).blob();
}

async function* filesIn(folder) {
  const reader = folder.createReader();
  const nextEntries = () => new Promise((...outcomes) => reader.readEntries(...outcomes));
  for (let entries = await nextEntries(); entries.length; entries = await nextEntries()) {
    for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
      if (entry.isDirectory) yield* filesIn(entry);
      else
        yield {
          name: entry.fullPath.slice(1),
          input: await new Promise((...outcomes) => entry.file(...outcomes)),
        };
    }
  }
}
