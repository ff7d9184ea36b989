// What every screen uses: making elements, writing numbers, and the address, which says which screen is shown.

export const $ = (id) => document.getElementById(id);

// Strings among the children stay text. Only HTML that the server has made safe goes in as `innerHTML`.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

// Shows an element with this content, or hides it if there is none.
export function say(place, ...content) {
  const parts = content.flat().filter(Boolean);
  // Replacing a message with itself would have a screen reader repeat it.
  if (!(parts.length === 1 && place.textContent === parts[0])) place.replaceChildren(...parts);
  place.hidden = parts.length === 0;
}

export const number = (value) => String(Math.round(value * 100) / 100);
export const signed = (value) => (value > 0 ? "+" : "") + number(value).replace("-", "−");
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const labelOf = (item) => (item.points ? `${signed(item.points)} ${item.name}` : item.name);
export const titleOf = (question) => question.title || question.name;
export const whose = (stored) => stored.student ?? `Answer ${stored.id.slice(0, 5)}`;

export const here = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
export const address = (place) => `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;
export const link = (place, ...children) => element("a", { href: address(place) }, ...children);

export function progressBar({ marked, waiting }) {
  const total = marked + waiting;
  if (!total) return [];
  const text = `${marked} of ${total} marked`;
  return [element("progress", { value: marked, max: total, ariaLabel: text }), element("span", {}, text)];
}

export function showHeader(trail, progress) {
  $("trail").replaceChildren(...trail.flatMap((step, index) => (index ? [" › ", step] : [step])));
  $("progress").replaceChildren(...(progress ? progressBar(progress) : []));
  document.title = `Marking ${$("trail").textContent}`;
}
