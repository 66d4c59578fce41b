// How a component gets its data. No reply outlives the state that asked for it, and no action runs twice.

import { useEffect, useLayoutEffect, useRef, useState } from "./html.js";

/** A value that outlives the components that show it. */
export class Shared {
  #listeners = new Set();

  constructor(value) {
    this.value = value;
  }

  set(value) {
    this.value = value;
    for (const listener of this.#listeners) listener(value);
  }

  use() {
    const [, setShown] = useState(() => this.value);
    useLayoutEffect(() => {
      // Wrapped, since a setter would call a value that is a function.
      const show = (value) => setShown(() => value);
      this.#listeners.add(show);
      show(this.value);
      return () => this.#listeners.delete(show);
    }, []);
    return this.value;
  }
}

/**
 * What `load(signal, report)` gives for this `key`, as `{value, error, progress, busy, again}`.
 * While it is busy, `last` is the value for an earlier key. With a false key nothing is loaded.
 */
export function useAnswer(key, load) {
  const [round, setRound] = useState(0);
  const wanted = key ? JSON.stringify([key, round]) : null;
  const [outcome, setOutcome] = useState({ key: null });
  useLayoutEffect(() => {
    if (!wanted) return setOutcome({ key: null });
    const request = new AbortController();
    const note = (news) =>
      request.signal.aborted || setOutcome(({ last }) => ({ last, key: wanted, ...news }));
    load(request.signal, (progress) => note({ progress, busy: true })).then(
      (value) => note({ value, last: value }),
      (error) => request.signal.aborted || note({ error: shown(error), last: undefined }),
    );
    return () => request.abort();
  }, [wanted]);
  const again = () => setRound((before) => before + 1);
  return outcome.key === wanted
    ? { ...outcome, again }
    : { last: outcome.last, busy: Boolean(wanted), again };
}

/** `run` does nothing while an earlier call is at work. */
export function useAction(act) {
  const [outcome, setOutcome] = useState({});
  const busy = useRef(false);
  async function run(...values) {
    values[0]?.preventDefault?.();
    if (busy.current) return;
    busy.current = true;
    setOutcome({ busy: true });
    try {
      setOutcome({ value: await act(...values) });
    } catch (error) {
      setOutcome({ error: shown(error) });
    }
    busy.current = false;
  }
  return { ...outcome, run, clear: () => setOutcome({}) };
}

/** Asks again now and then, while `isWanted`. */
export function usePolling(answer, isWanted, milliseconds = 600) {
  useEffect(() => {
    if (!isWanted || answer.busy) return;
    const timer = setTimeout(answer.again, milliseconds);
    return () => clearTimeout(timer);
  }, [isWanted, answer.busy, answer.last]);
}

/** A refusal is the user's to read. Anything else is also a fault of the page. */
function shown(error) {
  if (!error.code) reportError(error);
  return error;
}
