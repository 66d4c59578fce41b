// The public API. A refusal is thrown as an Error with the fields of its problem document.

import { Shared } from "./hooks.js";
import { askForToken, authorization } from "./token.js";

const WAIT = { wait: 0.5 };
const RETRY_MS = 700;
const AWAY = [502, 503, 504];
const UNREACHABLE = { code: "unreachable", detail: "The service did not answer. Try again once it is back." };

export const EVERYTHING = 1e6;

/** The service's address, which may have a path of its own behind a proxy. */
export const BASE = new URL("..", import.meta.url).href.slice(0, -1);

/** Also takes a `Location` or a link, which may have been written for another of the service's addresses. */
export const urlOf = (path) => BASE + path.slice(Math.max(path.indexOf("/v1/"), 0));

export const isAway = new Shared(false);

export const refusal = (document) => Object.assign(new Error(document.detail), document);

export const isUnfinished = ({ status }) => status === "queued" || status === "running";

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** A list in `parameters` repeats its name. */
export function query(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) => [value].flat().map((v) => [name, v]));
  return new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "")).toString();
}

/** A request that changes nothing is `patient`: it waits for a service that is away. */
async function send(method, path, { parameters = {}, body, signal, patient, accept = "application/json" }) {
  const url = [urlOf(path), query(parameters)].filter(Boolean).join("?");
  const isFile = body instanceof Blob;
  const type = body && { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  for (;;) {
    const headers = { ...authorization(), ...type, Accept: accept };
    const options = { method, headers, signal, body: isFile ? body : JSON.stringify(body) };
    const reply = await fetch(url, options).catch(() => null);
    signal?.throwIfAborted();
    if (!reply || AWAY.includes(reply.status)) {
      if (!patient) throw refusal(UNREACHABLE);
      isAway.set(true);
      await pause(RETRY_MS);
      continue;
    }
    isAway.set(false);
    if (reply.ok) return reply;
    if (reply.status !== 401) throw refusal(await reply.json().catch(() => unexplained(reply.status)));
    // Another may have been entered since this request left.
    if (headers.Authorization === authorization().Authorization) await askForToken();
  }
}

const unexplained = (status) => ({ code: "http", detail: `The request was refused with status ${status}.` });

/** The reply, once any job that it waits for has run. */
async function answer(method, path, options, report) {
  for (;;) {
    const parameters = { ...(report && WAIT), ...options.parameters };
    const reply = await send(method, path, { ...options, parameters, patient: true });
    const document = await reply.json();
    if (reply.status !== 202) return document;
    await follow(reply.headers.get("Location"), options.signal, report);
  }
}

export const get = (path, parameters, signal, report) => answer("GET", path, { parameters, signal }, report);

export const ask = (path, body, signal, report) => answer("POST", path, { body, signal }, report);

/** A POST or PATCH that stores something, and so is sent once. */
export async function store(path, body, { method = "POST", ...parameters } = {}) {
  for (;;) {
    const reply = await send(method, path, { body, parameters });
    const document = await reply.json();
    if (reply.status !== 202 || document.id) return document;
    await follow(reply.headers.get("Location"));
  }
}

export const remove = (path, parameters) => send("DELETE", path, { parameters });

/** Reports a slow resource until it has ended, and gives it if it is ready. */
export async function follow(path, signal, report) {
  for (;;) {
    const resource = await get(path, WAIT, signal);
    if (resource.status === "ready") return resource;
    if (!isUnfinished(resource))
      throw refusal(resource.error ?? { code: "cancelled", detail: "It was cancelled." });
    report?.(resource);
  }
}

/** Unlike fetch, XMLHttpRequest tells how much has been sent. */
export async function upload(file, options, report) {
  // A wrong token is refused before the body is read, which a browser sees as a broken connection.
  await send("GET", "/v1/access", {});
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
        : reject(refusal(request.response ?? (request.status ? unexplained(request.status) : UNREACHABLE)));
    request.send(file);
  });
}

/** Saves a file, and gives the number of axioms that its syntax could not hold. */
export async function download(path, parameters, fileName, body) {
  const reply = await send(body ? "POST" : "GET", path, { parameters, body, accept: "*/*" });
  const href = URL.createObjectURL(await reply.blob());
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return Number(reply.headers.get("X-Left-Out-Axioms"));
}

/** A file or a text as a request's `term_files` take it. */
export async function termFile(content, column) {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([content]));
  await new Promise((resolve) => (reader.onloadend = resolve));
  return { content: reader.result.split(",").at(-1), column };
}
