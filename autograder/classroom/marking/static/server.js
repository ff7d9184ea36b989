// Requests to the server, and who is making them.

import { $, say } from "./page.js";

const remembered = (storage, key) => (storage[key] ??= crypto.randomUUID());

export const session = {
  ...(await (await fetch("/start")).json()),
  browser: remembered(localStorage, "browser"),
  tab: remembered(sessionStorage, "tab"),
  marker: sessionStorage.marker ?? localStorage.marker ?? "",
};

const STOPPED =
  "The server does not answer, so nothing can be saved. What you have entered is kept in this browser. " +
  "Run “autograder mark” again, and open the address that it prints.";
const RESTARTED =
  "The server has been restarted. Open the new address that it printed: what you have entered will still be here.";

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.isConflict = status === 409;
    this.isOffline = status === 0 || status === 403;
  }
}

export async function ask(kind, request) {
  const { marker, browser, tab } = session;
  const body = JSON.stringify({ marker, browser, tab, names: $("names").checked, ...request }, (_, value) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
  let status = 0;
  let text = "";
  try {
    const response = await fetch(`/api/${kind}`, { method: "POST", body, signal: AbortSignal.timeout(60_000) });
    [text, status] = [await response.text(), response.status];
  } catch {
    // The status stays 0.
  }
  const trouble = { 0: STOPPED, 403: RESTARTED }[status];
  say($("offline"), trouble);
  if (status !== 200) throw new Refusal(trouble ?? text, status);
  return JSON.parse(text);
}

// For a request that is only for show: the banner already says if the server is gone.
export const askQuietly = (kind, request) => ask(kind, request).catch(() => null);

// Shows a box's text as the student will see it. Returns a function that shows it again.
export function previewing(box, place, request, text = () => box.value) {
  let shown = "";
  async function show() {
    const typed = text();
    if (typed === shown) return;
    const reply = typed.trim() ? await askQuietly("preview", { ...request, text: typed }) : { html: "" };
    if (!reply || typed !== text()) return;
    [shown, place.innerHTML, place.hidden] = [typed, reply.html, !reply.html];
  }
  box.oninput = show;
  return show;
}
