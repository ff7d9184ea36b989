// The answers to one question: all of them, or those with one item, one marker or a flag.

import { table } from "./overview.js";
import { $, address, counted, element, labelOf, link, number, showHeader, titleOf, whose } from "./page.js";
import { askQuietly } from "./server.js";

function markOf(stored) {
  const mark = stored.mark ?? stored.automatic_mark;
  const shown = mark === null ? "" : number(mark + Number(stored.form.extra));
  if (stored.spared) return [shown, element("small", {}, `will not count (${stored.spared})`)];
  if (stored.awaits) return shown ? [shown, element("small", {}, "to be confirmed")] : "to mark";
  return [shown, stored.mark === null && element("small", {}, "automatic")];
}

export class AnswerList {
  constructor(view, place) {
    this.place = place;
    this.show(view);
  }

  async refresh() {
    const view = !document.hidden && (await askQuietly("answers", { ...this.place, again: true }));
    if (view && !this.isClosed && JSON.stringify(view) !== JSON.stringify(this.view)) this.show(view);
  }

  show(view) {
    this.view = view;
    const { place } = this;
    showHeader([link({ assignment: place.assignment }, place.assignment), titleOf(view.question)]);
    const choices = [
      ["all", "All answers"],
      ["waiting", "Awaiting a mark"],
      ["flagged", "Flagged"],
      ...view.items.map((item) => [`item:${item.id}`, `With the item ${labelOf(item)}`]),
      ...view.markers.map((name) => [`marker:${name}`, `Marked by ${name}`]),
      ["marker:", "Marked elsewhere"],
    ];
    const filter = element(
      "select",
      { ariaLabel: "Which answers", onchange: () => (location.hash = address({ ...place, among: filter.value })) },
      choices.map(([value, text]) => element("option", { value, selected: value === place.among }, text)),
    );
    const rows = view.answers.map((stored) => [
      [link({ ...place, list: "", answer: stored.id }, whose(stored)), stored.flagged && element("small", {}, "flagged")],
      markOf(stored),
      [
        ...view.items.filter((item) => stored.form.items.includes(item.id)).map((item) => element("div", {}, labelOf(item))),
        stored.form.comment && element("small", {}, stored.form.comment),
      ],
      stored.marker,
    ]);
    $("screen").replaceChildren(
      element(
        "div",
        { className: "sheet" },
        element("div", { className: "heading" }, element("h1", {}, counted(rows.length, "answer")), filter),
        table(["Answer", `Out of ${number(view.question.points)}`, "Items and comment", "Marker"], rows),
      ),
    );
  }
}
