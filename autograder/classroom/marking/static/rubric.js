// The list of rubric items, and the dialog in which one is added or changed.

import { keepDraft, readDraft } from "./drafts.js";
import { $, counted, element, link, number, say, signed } from "./page.js";
import { ask, previewing } from "./server.js";

// The tenth item is on the key 0, and later ones take a click.
export const keyOf = (item) => (item.key <= 10 ? String(item.key % 10) : "");

export function showItems(view, place, { toggle, edit }) {
  const list = $("items");
  list.onclick = ({ target }) => {
    const item = view.items.find((each) => String(each.id) === target.closest("li")?.dataset.item);
    if (target.closest(".choice")) toggle(item);
    else if (target.closest("button")) edit(item);
  };
  // Laying out the items' formulas again for each answer would be most of the wait for it.
  const content = JSON.stringify([place.assignment, view.items, view.deducts]);
  if (list.dataset.content === content) return;
  list.dataset.content = content;

  const html = (tag, className, innerHTML) => innerHTML && element(tag, { className, innerHTML });
  const rows = view.items.map((item) => {
    const choice = element(
      "button",
      { className: "choice", role: "checkbox" },
      element("kbd", {}, keyOf(item) || "·"),
      element("b", { className: item.points < 0 ? "loss" : "gain" }, view.deducts && !item.points ? "−0" : signed(item.points)),
      element(
        "span",
        { className: "words" },
        html("strong", "", item.html.title),
        html("span", item.title ? "told" : "", item.html.comment),
        html("em", "note", item.html.note),
      ),
    );
    const holders = link({ ...place, answer: "", list: "1", among: `item:${item.id}` });
    Object.assign(holders, { className: "uses", title: "List the answers that have this item" });
    const change = element("button", { className: "quiet", ariaLabel: `Edit ${item.name}` }, "Edit");
    const row = element("li", {}, choice, element("span", { className: "tools" }, change, holders));
    row.dataset.item = item.id;
    return row;
  });
  list.replaceChildren(...rows);
  const start = view.deducts ? `Counts down from ${number(view.question.points)}` : "Counts up from 0";
  $("direction").textContent = view.items.length ? start : "No items yet";
  // The comments are left out if the items would not all be in view, unless the marker has chosen.
  const pane = list.parentNode;
  $("told").checked = localStorage.comments !== "false";
  if (!localStorage.comments && pane.scrollHeight > pane.clientHeight) $("told").checked = false;
  $("told").onchange = () => (localStorage.comments = $("told").checked);
}

export function showApplied(form, uses) {
  for (const row of $("items").children) {
    const id = Number(row.dataset.item);
    row.querySelector(".choice").ariaChecked = String(form.items.includes(id));
    say(row.querySelector(".uses"), uses[id] && `${uses[id]}×`);
  }
}

// Changes an item, or with none adds one. `refresh` fetches the rubric again, and returns its items.
export function editItem(place, item, uses, { refresh, done }) {
  const dialog = $("item-dialog");
  const boxes = dialog.querySelector("form").elements;
  const draftId = [place.assignment, place.question, item?.id ?? 0].join(" ");
  const fresh = { points: item ? number(item.points) : "", title: "", comment: "", ...(item && { title: item.title, comment: item.comment }) };
  const draft = readDraft("item", draftId) ?? { ...fresh, seen: item?.wording ?? "" };
  const names = ["points", "title", "comment"];
  for (const name of names) boxes[name].value = draft[name];

  $("item-title").textContent = item ? "Change this item" : "Add an item";
  $("item-reach").textContent = item
    ? `The change reaches the ${counted(uses[item.id] ?? 0, "answer")} that it is on, and is logged.`
    : "Give points, such as 0.5, or take them off, such as -0.5. Every marker gets the item.";
  $("item-remove").hidden = !item;
  say($("item-refusal"));
  $("item-preview").hidden = true;
  previewing(boxes.comment, $("item-preview"), place)();

  dialog.oninput = () => {
    for (const name of names) draft[name] = boxes[name].value;
    keepDraft("item", draftId, draft);
  };
  function close() {
    keepDraft("item", draftId, null);
    dialog.close();
  }
  async function send(remove) {
    try {
      const reply = await ask("edit_item", { ...place, item: { ...draft, id: item?.id ?? 0, remove } });
      close();
      await refresh();
      done(reply);
    } catch (refusal) {
      say($("item-refusal"), refusal.message);
      if (refusal.isConflict) draft.seen = (await refresh()).find((each) => each.id === item.id)?.wording;
    }
  }
  dialog.onsubmit = (event) => {
    event.preventDefault();
    send(false);
  };
  $("item-remove").onclick = () => send(true);
  $("item-cancel").onclick = close;
  dialog.onclose = () => $("reading")?.focus({ preventScroll: true });
  dialog.showModal();
}
