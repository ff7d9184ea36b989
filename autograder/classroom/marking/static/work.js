// The student's work: the answer, its source as typed, the whole notebook, or the files handed in.

import { $, element } from "./page.js";
import { askQuietly } from "./server.js";

function fileList(files, { assignment, question, answer }) {
  const rows = files.map(({ name, size }) => {
    const href = `/file?${new URLSearchParams({ assignment, question, answer, name })}`;
    const picture = /\.(png|jpe?g|gif|webp)$/i.test(name) && element("img", { src: href, alt: name });
    return element("li", {}, element("a", { href, download: "" }, name), ` (${Math.ceil(size / 1000)} kB)`, picture);
  });
  const warning = "A file's name may say whose it is. Do not run a downloaded notebook: it would run outside the sandbox.";
  return [element("ul", { className: "files" }, rows), element("p", { className: "aside" }, warning)];
}

export async function showWork(kind, view, place) {
  const work = $("work");
  work.dataset.view = kind;
  for (const tab of $("views").children) tab.ariaPressed = String(tab.dataset.view === kind);
  const reply = kind === "answer" ? { html: view.work } : await askQuietly("work", { ...place, text: kind });
  if (!work.isConnected || work.dataset.view !== kind) return;
  if (reply?.files) work.replaceChildren(...fileList(reply.files, place));
  else work.innerHTML = reply?.html ?? "";
  $("reading").scrollTop = 0;
  if (kind === "notebook") work.querySelector(".here")?.scrollIntoView({ block: "center" });
}
