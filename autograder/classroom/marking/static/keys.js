// What each key does on the screen of one answer. The keys that scroll are left to the browser.

import { $ } from "./page.js";
import { keyOf } from "./rubric.js";
import { showWork } from "./work.js";

export function handleKey(screen, event) {
  const { key, target } = event;
  const inBox = target.matches("textarea, input[type=text]");
  const modified = event.ctrlKey || event.metaKey;
  if (event.isComposing || (event.altKey && !event.getModifierState("AltGraph"))) return;
  if (key === "Enter") {
    if (!modified && target.matches("textarea, a, summary, button:not(.choice)")) return;
    event.preventDefault();
    if (!event.repeat && !screen.isBusy) screen.save();
  } else if (inBox) {
    if (key === "Escape") $("reading").focus({ preventScroll: true });
  } else if (!modified && key !== " " && (key.length === 1 || key === "ArrowLeft" || key === "ArrowRight")) {
    if (key.length > 1 && target.scrollWidth > target.clientWidth) return; // the arrow scrolls a long formula
    event.preventDefault();
    if (!event.repeat && !screen.isBusy) handleShortcut(screen, key);
  }
}

function handleShortcut(screen, key) {
  const { view, place } = screen;
  const typeInto = (box, form, text) => {
    screen.change({ ...form, [box]: text });
    screen.fillBoxes();
    $(box).focus();
    $(box).setSelectionRange(text.length, text.length);
  };
  const shortcuts = {
    ArrowLeft: () => history.back(),
    ArrowRight: () => screen.leave(),
    c: () => typeInto("comment", screen.form, screen.form.comment),
    m: () => $("mark").focus(),
    w: () => showWork($("work").dataset.view === "notebook" ? "answer" : "notebook", view, place),
    k: () => screen.needsConfirming && $("confirm").click(),
  };
  const shortcut = shortcuts[key] ?? shortcuts[key.toLowerCase()];
  const digit = screen.lastDigit;
  screen.lastDigit = null;
  if (/\d/.test(key)) {
    const item = view.items.find((each) => keyOf(each) === key);
    // "15", where there is no item 5, was meant as a mark, and must not leave item 1 to be saved.
    if (digit && !item) return typeInto("mark", digit.formBefore, digit.key + key);
    screen.lastDigit = { key, formBefore: screen.form };
    if (item) screen.toggle(item);
    else screen.refuse(`There is no item ${key}. To type a mark, press M first.`);
  } else if (".,/-".includes(key)) {
    // "1,5" typed outside the box is a mark, and must not apply the items 1 and 5.
    typeInto("mark", digit?.formBefore ?? screen.form, (digit?.key ?? "") + key);
  } else if (shortcut) {
    shortcut();
  } else {
    // Likewise, the digits of a comment that was begun outside its box must not apply items.
    typeInto("comment", screen.form, screen.form.comment + key);
  }
}
