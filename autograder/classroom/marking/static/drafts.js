// What has been entered and not yet saved. The browser keeps it through Back, a reload or a stopped server.

import { $, counted, here, link, say } from "./page.js";
import { session } from "./server.js";

const keyOf = (kind, id) => JSON.stringify([session.class, session.marker, kind, id]);

export const readDraft = (kind, id) => JSON.parse(localStorage.getItem(keyOf(kind, id)));

export function keepDraft(kind, id, draft) {
  if (draft) localStorage.setItem(keyOf(kind, id), JSON.stringify(draft));
  else localStorage.removeItem(keyOf(kind, id));
}

// The address of each answer with unsaved changes.
export function unsavedAnswers() {
  const start = keyOf("answer", "").slice(0, -2);
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(start));
  return keys.sort().map((key) => JSON.parse(localStorage[key]).place);
}

export function showUnsaved() {
  const others = unsavedAnswers().filter((place) => place.answer !== here().answer);
  const message = `You have unsaved changes to ${counted(others.length, here().answer ? "other answer" : "answer")}. `;
  say($("unsaved"), others.length > 0 && [message, link(others[0], "Go there")]);
}
