// What the boxes and the applied items come to. The server checks all of this again before it stores a mark.

import { labelOf, number, signed } from "./page.js";

const NUMBER = /^(?:[-+−–] ?)?(?:\d{1,4}(?:[.,]\d{1,2})?|[.,]\d{1,2})$/;

function readNumber(text) {
  return NUMBER.test(text.trim()) ? Number(text.replace(",", ".").replace(/[−–]/, "-").replaceAll(" ", "")) : NaN;
}

export function sameForm(a, b) {
  const same = (box) => a[box].trim() === b[box] || readNumber(a[box]) === readNumber(b[box]);
  return a.items.join() === b.items.join() && same("mark") && same("extra") && a.comment.trim() === b.comment.trim();
}

export function toggled(form, item) {
  const rest = form.items.filter((id) => id !== item.id);
  const items = form.items.includes(item.id) ? rest : [...rest.filter((id) => !item.excludes.includes(id)), item.id];
  return { ...form, items: items.sort((a, b) => a - b) };
}

// The items' sum, the mark and the extra credit, with a fault for each box that cannot be saved as it is.
export function assess(form, { items, deducts, question, stored }) {
  const faults = {};
  function read(box, what, most) {
    const text = form[box].trim();
    if (!text) return null;
    // What another tool stored may have more decimals, or more extra credit, than can be typed here.
    const isStored = text === stored.form[box];
    const value = isStored ? Number(text) : readNumber(text);
    if (!(value >= 0 && value <= most) && !(isStored && box === "extra")) {
      faults[box] = `${what} must be a number from 0 to ${number(most)}, with at most two decimals. “${text}” is not.`;
    }
    return value;
  }
  const applied = items.filter((item) => form.items.includes(item.id));
  const points = applied.reduce((total, item) => total + item.points, deducts ? question.points : 0);
  const sum = applied.length ? Math.round(Math.max(points, deducts ? 0 : -Infinity) * 1e6) / 1e6 : null;
  const typed = read("mark", "The mark", question.points);
  const extra = read("extra", "Extra credit", question.most_extra);
  if (typed === null && (sum < 0 || sum > question.points)) {
    faults.items = `These items come to ${signed(sum)}, and a mark here is from 0 to ${number(question.points)}.`;
  }
  return { sum, typed, mark: typed ?? sum, extra, faults };
}

// A form in words, to set beside another marker's.
export function describe(form, view) {
  const { mark, extra } = assess(form, view);
  const items = view.items.filter((item) => form.items.includes(item.id));
  return [
    mark === null ? "No mark" : `${Number.isNaN(mark) ? form.mark : number(mark)} / ${number(view.question.points)}`,
    ...items.map(labelOf),
    extra && `${signed(extra)} extra credit`,
    form.comment && `“${form.comment}”`,
  ].filter(Boolean);
}
