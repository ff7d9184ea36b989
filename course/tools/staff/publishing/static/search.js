// Find the sections that hold every word of the query. The index is a script, since a file cannot fetch one.
const box = document.querySelector("input[name=q]");
const plain = (text) => text.normalize("NFD").replace(/\p{Diacritic}/gu, "").replace(/[-–]/g, " ").toLowerCase();
const sections = SECTIONS.map((section) => ({
  ...section,
  keys: { title: plain(section.title), page: plain(section.page), text: plain(section.text) },
}));

function score({ keys }, words) {
  const hits = words.map(
    (word) => 10 * keys.title.includes(word) + 3 * keys.page.includes(word) + Math.min(keys.text.split(word).length - 1, 4),
  );
  return hits.includes(0) ? 0 : hits.reduce((a, b) => a + b, 0) + 5 * keys.text.includes(words.join(" "));
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function result(section, words) {
  const start = Math.max(section.keys.text.indexOf(words[0]) - 80, 0);
  const excerpt = section.text.slice(start, start + 240).split(" ").slice(start ? 1 : 0);
  const marked = excerpt.flatMap((token) => [
    words.some((word) => plain(token).includes(word)) ? element("mark", {}, token) : token,
    " ",
  ]);
  return element(
    "li",
    {},
    element("a", { href: section.url }, section.title),
    element("span", { className: "aside" }, section.page),
    element("p", {}, start ? "… " : "", ...marked, start + 240 < section.text.length ? "…" : ""),
  );
}

function search() {
  const words = plain(box.value).split(/\s+/).filter(Boolean);
  const scored = words.length ? sections.map((section) => [score(section, words), section]) : [];
  const found = scored.filter(([points]) => points).sort((a, b) => b[0] - a[0]);
  document.getElementById("results").replaceChildren(...found.slice(0, 50).map(([, section]) => result(section, words)));
  document.getElementById("count").textContent = words.length
    ? `Sections that match “${box.value}”: ${found.length}${found.length > 50 ? ". These are the best 50." : ""}`
    : "Type in the box above.";
}

box.value = new URLSearchParams(location.search).get("q") ?? "";
box.addEventListener("input", search);
search();
