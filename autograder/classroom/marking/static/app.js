// Shows the screen that the address names: an assignment's overview, a list of answers, or one answer.

import { AnswerScreen } from "./answer.js";
import { keepDraft, showUnsaved, unsavedAnswers } from "./drafts.js";
import { AnswerList } from "./list.js";
import { Overview } from "./overview.js";
import { $, address, element, here, link, showHeader } from "./page.js";
import { ask, session } from "./server.js";

const REFRESH_MS = 4000;
let screen = null;
let latest = 0; // counts navigations, so that a slow reply cannot replace a newer screen

// Fetches a place's screen, and returns where that turned out to be, with a function that shows it.
async function load(place, after) {
  const { assignment, question, among } = place;
  if (!question) {
    const view = await ask("overview", place);
    return [place, () => new Overview(view, place)];
  }
  if (place.list) {
    const view = await ask("answers", place);
    return [place, () => new AnswerList(view, place)];
  }
  const unsaved = !after && unsavedAnswers().find((each) => each.assignment === assignment && each.question === question);
  const view = await ask("open", { ...place, answer: place.answer || unsaved?.answer, after });
  if (!view.id) return load(among && among !== "waiting" ? { ...place, list: "1" } : { assignment, finished: question });
  const found = { ...place, answer: view.id };
  const ways = {
    moveOn: () => go({ ...found, answer: "" }, { after: view.id, isNew: true }),
    reopen: (message) => go(found).then(() => message && screen.refuse?.(message)),
  };
  return [found, () => new AnswerScreen(view, found, ways, screen)];
}

async function go(place, { after = "", isNew = false } = {}) {
  const turn = ++latest;
  try {
    const [found, show] = await load(place, after);
    if (turn !== latest) return;
    history[isNew && address(found) !== location.hash ? "pushState" : "replaceState"](null, "", address(found));
    if (screen) screen.isClosed = true;
    screen = show();
    if (screen instanceof AnswerScreen) setTimeout((shown) => shown.isClosed || shown.refresh(), 250, screen);
  } catch (refusal) {
    if (turn !== latest) return;
    if (screen?.isBusy && refusal.isOffline) return screen.stay?.();
    showRefusal(place, refusal);
  }
  showUnsaved();
}

function showRefusal(place, refusal) {
  if (screen) screen.isClosed = true;
  screen = refusal.isOffline ? { refresh: () => go(place) } : null;
  showHeader([link({ assignment: session.assignment }, session.assignment)]);
  const forget = () => {
    keepDraft("answer", place.answer, null);
    go({ assignment: session.assignment });
  };
  const hasDraft = unsavedAnswers().some((each) => each.answer === place.answer);
  const content = refusal.isOffline
    ? []
    : [
        element("p", { className: "banner bad", role: "alert" }, refusal.message),
        hasDraft && element("button", { onclick: forget }, "Forget my unsaved changes to it"),
      ];
  $("screen").replaceChildren(element("div", { className: "sheet" }, content));
}

// With no address, the page opens on the first question that awaits marks.
async function followAddress() {
  const place = here();
  if (place.assignment) return go(place);
  const { assignment } = session;
  const overview = await ask("overview", { assignment, again: true }).catch(() => ({ questions: [] }));
  const waiting = overview.questions.filter((question) => question.waiting > question.open_with.length);
  const first = waiting.find((question) => !question.is_test) ?? waiting[0];
  return go(unsavedAnswers().find((each) => each.assignment === assignment) ?? { assignment, question: first?.name });
}

function askName() {
  const dialog = $("name-dialog");
  const box = dialog.querySelector("input");
  box.value = session.marker;
  dialog.onsubmit = (event) => {
    event.preventDefault();
    session.marker = sessionStorage.marker = localStorage.marker = box.value.trim().split(/\s+/).join(" ");
    dialog.close();
  };
  dialog.onclose = () => (session.marker ? start() : dialog.showModal());
  dialog.showModal();
}

function start() {
  sessionStorage.marker = session.marker;
  $("marker").textContent = `Marking as ${session.marker}`;
  followAddress();
}

addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => document.querySelector("dialog[open]") || screen?.onKey?.(event));
// After a click, Enter must save, and not press the same button again.
addEventListener("click", (event) => {
  if (event.detail && event.target.closest(".desk :is(button, summary)") && !document.querySelector("dialog[open]")) {
    $("reading")?.focus({ preventScroll: true });
  }
});
addEventListener("focus", () => screen?.refresh());
setInterval(() => screen?.refresh(), REFRESH_MS);
$("marker").onclick = askName;
$("names").checked = sessionStorage.names === "true";
$("names").onchange = () => {
  sessionStorage.names = $("names").checked;
  $("names").blur();
  screen?.refresh();
};

if (session.marker) start();
else askName();
