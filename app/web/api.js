// The public API. A refusal is thrown as an Error with the fields of its problem document.

import { h } from "./dom.js";
import { askForToken, authorization } from "./token.js";

const WAIT = "wait=0.5";
const UNREACHABLE = { code: "unreachable", detail: "The service did not answer. Is it still running?" };

/** The service's address, which may have a path of its own behind a proxy. */
export const BASE = new URL("..", import.meta.url).href.slice(0, -1);

/** Also takes a `Location` or a link, which may have been written for another of the service's addresses. */
export const urlOf = (path) => BASE + path.slice(Math.max(path.indexOf("/v1/"), 0));

const refusal = (document) => Object.assign(new Error(document.detail), document);

export const isUnfinished = ({ status }) => status === "queued" || status === "running";

async function send(method, path, { body, signal } = {}) {
  const headers = { ...authorization(), ...(body && { "Content-Type": "application/json" }) };
  const reply = await fetch(urlOf(path), { method, headers, signal, body: JSON.stringify(body) }).catch(() => {
    throw refusal(UNREACHABLE);
  });
  if (reply.status === 401 && (await askForToken())) return send(method, path, { body, signal });
  if (reply.ok) return reply;
  const unexplained = { code: "http", detail: `The service answered ${reply.status} ${reply.statusText}.` };
  throw refusal(await reply.json().catch(() => unexplained));
}

/** A list in `parameters` repeats its name. */
export function query(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) => [value].flat().map((v) => [name, v]));
  return new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "")).toString();
}

export async function get(path, parameters = {}, signal) {
  return (await send("GET", [path, query(parameters)].filter(Boolean).join("?"), { signal })).json();
}

export const post = async (path, body, signal) => (await send("POST", path, { body, signal })).json();

export const remove = (path) => send("DELETE", path);

/** Reports a slow resource until it has ended, and gives it if it is ready. */
export async function follow(path, report, signal) {
  for (;;) {
    const resource = await get(`${path}?${WAIT}`, {}, signal);
    if (resource.status === "ready") return resource;
    if (!isUnfinished(resource))
      throw refusal(resource.error ?? { code: "cancelled", detail: "It was cancelled." });
    report(resource);
  }
}

/** The answer to a question that may first need the reasoner. */
export async function ask(path, body, report, signal) {
  for (;;) {
    const reply = await send("POST", `${path}?${WAIT}`, { body, signal });
    if (reply.status !== 202) return reply.json();
    await follow(reply.headers.get("Location"), report, signal);
  }
}

/** Unlike fetch, XMLHttpRequest tells how much has been sent. */
export function upload(file, options, report) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", urlOf(`/v1/ontologies?${query(options)}`));
    const headers = { ...authorization(), "Content-Type": "application/octet-stream" };
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => report({ progress: loaded / total, stage: "sending" });
    request.onloadend = () =>
      request.status >= 200 && request.status < 300
        ? resolve(request.response)
        : reject(refusal(request.response ?? UNREACHABLE));
    request.send(file);
  });
}

/** Saves a file, and gives the number of axioms that its syntax could not hold. */
export async function download(path, parameters, fileName) {
  const reply = await send("GET", `${path}?${query(parameters)}`);
  save(await reply.blob(), fileName);
  return Number(reply.headers.get("X-Left-Out-Axioms"));
}

function save(blob, fileName) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
