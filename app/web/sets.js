// Term sets as documents. Each edit is saved at once, can be undone, and names the revision that it saw.

import { EVERYTHING, get, refusal, remove, store } from "./api.js";
import { useAction } from "./hooks.js";
import { useRef, useState } from "./html.js";
import { change, NO_TOPIC } from "./state.js";
import { iris, listed, nameOf, without } from "./words.js";

/** Makes a set the topic, as it is now and not as it was last read. */
export function takeSet(topic, id, view) {
  topic.forgetAnswers();
  change({ ...NO_TOPIC, set: id, view, open: null });
}

/** Two sets of one name could not be told apart. */
export async function requireFreeName(topic, name) {
  const { items } = await get(`${topic.path}/term-sets`, { limit: EVERYTHING });
  const twin = items.find((set) => set.name === name);
  if (twin) throw { code: "name_taken", detail: `There is a set called “${name}” already.`, twin };
}

/** `edit` queues the fields of a change, or a review `sheet`, so that quick ones all count and in their order. */
export function useDocument(topic, path, first) {
  const [set, show] = useState(first);
  const [undos, setUndos] = useState([]);
  const [trouble, setTrouble] = useState(null);
  const [news, setNews] = useState(null);
  const [latest, queue] = [useRef(first), useRef(Promise.resolve())];

  function take(next) {
    topic.forgetAnswers();
    show((latest.current = next));
  }

  async function apply(wanted, isUndo) {
    const before = latest.current;
    try {
      const { sheet, force, ...fields } = wanted;
      take(
        await (sheet
          ? store(`${path}/review`, sheet, { method: "PATCH", force })
          : store(path, { ...fields, revision: before.revision }, { method: "PATCH" })),
      );
      const inverse = editBetween(latest.current, before);
      setUndos((all) => (isUndo ? all.filter((each) => each !== wanted) : [...all, inverse]));
      setTrouble(null);
      setNews(wanted.sheet && `The sheet ${changesBetween(before, latest.current) || "changed nothing"}.`);
    } catch (error) {
      const isStale = error.code === "stale_revision";
      if (isStale) take(await get(path));
      setTrouble({
        error: isStale
          ? conflict(before, latest.current, "That is shown now, and your change was not made.")
          : error,
        again: () => edit({ ...wanted, force: Boolean(wanted.sheet) }, isUndo),
      });
    }
  }

  const edit = (wanted, isUndo) => (queue.current = queue.current.then(() => apply(wanted, isUndo)));
  async function erase() {
    const before = latest.current;
    await remove(path, { revision: before.revision }).catch(async (error) => {
      if (error.code !== "stale_revision") throw error;
      take(await get(path));
      throw conflict(before, latest.current, "Delete again if it should still go.");
    });
    topic.forgetAnswers();
  }
  const undoing = useAction(() => edit(undos.at(-1), true));
  return { set, edit, erase, trouble, news, undo: undos.length > 0 && undoing.run };
}

const editBetween = (from, to) => ({
  add: iris(without(to.terms, from.terms)),
  reject: iris(without(to.rejected, from.rejected)),
  remove: iris(without([...from.terms, ...from.rejected], [...to.terms, ...to.rejected])),
  seeds: iris(to.seeds),
  name: to.name,
});

function changesBetween(before, after) {
  const [added, rejected] = [without(after.terms, before.terms), without(after.rejected, before.rejected)];
  const removed = without(before.terms, [...after.terms, ...rejected]);
  const changes = [
    added.length > 0 && `added ${listed(added.map(nameOf), 8)}`,
    removed.length > 0 && `removed ${listed(removed.map(nameOf), 8)}`,
    rejected.length > 0 && `rejected ${listed(rejected.map(nameOf), 8)}`,
    before.name !== after.name && `renamed it “${after.name}”`,
  ];
  return changes.filter(Boolean).join("; ");
}

/** A refusal that says what someone else has changed. */
export const conflict = (before, after, advice) =>
  refusal({
    code: "conflict_of_edits",
    detail: `Someone else has ${changesBetween(before, after) || "changed it"}. ${advice}`,
  });
