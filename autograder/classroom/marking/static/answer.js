// The screen on which one answer is marked. Nothing is stored until the marker saves.

import { keepDraft, readDraft } from "./drafts.js";
import { assess, describe, sameForm, toggled } from "./form.js";
import { handleKey } from "./keys.js";
import { $, counted, element, link, number, say, showHeader, titleOf, whose } from "./page.js";
import { editItem, showApplied, showItems } from "./rubric.js";
import { ask, askQuietly, previewing } from "./server.js";
import { showWork } from "./work.js";

const BOXES = ["mark", "extra", "comment"];
const NEW_WORK = "The student's answer has changed since you opened it. Read it again before you save.";

export class AnswerScreen {
  // `view` is the server's reply. `moveOn` opens the next answer, and `reopen` this one again.
  constructor(view, place, { moveOn, reopen }, earlier) {
    Object.assign(this, { view, place, moveOn, reopen, refusal: "", isBusy: false, lastDigit: null });
    const sameQuestion = JSON.stringify(earlier?.view?.question) === JSON.stringify(view.question);
    this.uses = sameQuestion ? earlier.uses : {};
    this.start(readDraft("answer", view.id));
    this.build(sameQuestion);
    if (this.seenWork !== view.work_digest) {
      this.refusal = NEW_WORK;
      this.seenWork = view.work_digest;
    }
    this.showStored();
    this.fillBoxes();
  }

  // `seen` is the stored version that the form started from. A save over any other is refused.
  start(draft) {
    const { form, version } = this.view.stored;
    this.isTouched = Boolean(draft);
    const fresh = { form, seen: version, seenWork: this.view.work_digest };
    Object.assign(this, draft ? { form: draft.form, seen: draft.seen, seenWork: draft.seenWork } : fresh);
  }

  build(sameQuestion) {
    const { view, place } = this;
    const screen = $("answer-screen").content.cloneNode(true);
    if (sameQuestion) {
      // The question and the rubric stay as the marker has scrolled and folded them.
      for (const part of ["#reading", ".entry"]) document.querySelector(part).replaceWith(screen.querySelector(part));
      say($("rubric-news"));
      this.setBusy(false);
    } else {
      $("screen").replaceChildren(screen);
      $("question").innerHTML = view.question.text;
      $("model").innerHTML = view.question.model;
      $("model-part").hidden = !view.question.model;
      $("guidance").innerHTML = view.question.guidance;
    }
    $("extra").placeholder = `up to ${number(view.question.most_extra)}`;
    showWork(view.is_unreadable ? "files" : "answer", view, place);

    for (const tab of $("views").children) tab.onclick = () => showWork(tab.dataset.view, view, place);
    this.preview = previewing($("comment"), $("preview"), place);
    for (const box of BOXES) $(box).addEventListener("input", () => this.change({ ...this.form, [box]: $(box).value }));
    // Typing replaces a number, where it would otherwise be added to the digits that are there.
    for (const box of [$("mark"), $("extra")]) box.onfocus = box.onclick = () => box.select();
    $("confirm").onchange = () => this.change(this.form);
    $("add-item").onclick = () => this.editItem(null);
    $("save").onclick = () => this.save();
    $("skip").onclick = () => this.leave();
    $("back").onclick = () => history.back();
    $("discard").onclick = () => this.takeStored();
    $("unmark").onclick = () => this.unmark();
    $("flag").onclick = () => this.flag();
    $("reading").focus({ preventScroll: true });
    if (matchMedia("(max-width: 900px)").matches && sameQuestion) $("reading").scrollIntoView();
  }

  // While a save or the next answer is on its way, no key or click may act on this one.
  setBusy(isBusy) {
    this.isBusy = isBusy;
    if (!this.isClosed) document.querySelector(".entry").inert = isBusy;
  }

  get isChanged() {
    return !sameForm(this.form, this.view.stored.form);
  }

  get inConflict() {
    return this.seen !== this.view.stored.version;
  }

  get needsConfirming() {
    return this.view.stored.awaits && this.view.stored.mark !== null && !this.isChanged;
  }

  fillBoxes() {
    for (const box of BOXES) $(box).value = this.form[box];
    this.preview();
    this.showForm();
  }

  change(form) {
    [this.form, this.refusal, this.isTouched] = [form, "", true];
    this.showForm();
  }

  takeStored() {
    this.start(null);
    this.refusal = "";
    this.fillBoxes();
  }

  // All that comes from the server, which other markers and commands can change.
  showStored() {
    const { view, place } = this;
    const { stored } = view;
    const list = link({ ...place, answer: "", list: "1", among: place.among ?? "all" }, titleOf(view.question));
    showHeader([link({ assignment: place.assignment }, place.assignment), list], view.progress);
    $("whose").textContent = whose(stored);
    const notices = [
      stored.spared && `This answer needs no mark, since it will not count (${stored.spared}).`,
      view.also_open && `${view.also_open} has this answer open too.`,
      ...view.problems.map((problem) => `Not taken from rubric.md: ${problem}`),
    ];
    if (notices.join() !== this.shownNotices) {
      $("notices").replaceChildren(
        ...view.notices.map((innerHTML) => element("p", { className: "banner warn", innerHTML })),
        ...notices.filter(Boolean).map((notice) => element("p", { className: "banner warn" }, notice)),
      );
      this.shownNotices = notices.join();
    }
    showItems(view, place, { toggle: (item) => this.toggle(item), edit: (item) => this.editItem(item) });
    $("flag").textContent = stored.flagged ? "Flagged: unflag" : "Flag";
    const gone = this.form.items.filter((id) => !view.items.some((item) => item.id === id));
    if (gone.length) {
      this.form = { ...this.form, items: this.form.items.filter((id) => !gone.includes(id)) };
      this.refusal = "An item that you had applied has been removed from the rubric. Check the rest.";
    }
    if (!this.isChanged && !stored.awaits) this.seen = stored.version;
  }

  showForm() {
    const { view, form, seen, seenWork, place } = this;
    const { stored, question } = view;
    const { sum, typed, mark, extra, faults } = assess(form, view);
    const isUnsaved = this.isTouched && this.isChanged;
    keepDraft("answer", view.id, isUnsaved && { form, seen, seenWork, place: { ...place, among: "" } });
    showApplied(form, this.uses);

    const total = mark ?? (stored.mark === null ? stored.automatic_mark : null);
    const isSound = total !== null && !Object.keys(faults).length;
    $("total").value = `${isSound ? number(total + (extra ?? 0)) : "–"} / ${number(question.points)}`;
    for (const box of ["mark", "extra"]) $(box).ariaInvalid = String(box in faults);
    say($("override"), typed !== null && sum !== null && `The typed mark takes the place of the items' ${number(sum)}.`);
    say($("refusal"), [...Object.values(faults), this.refusal].filter(Boolean).join(" "));
    $("confirming").hidden = !this.needsConfirming;
    $("discard").hidden = !this.isChanged || this.inConflict;
    $("unmark").hidden = this.isChanged || stored.mark === null;
    $("stored").textContent = this.storedInWords() + (isUnsaved ? " Your changes are not saved yet." : "");
    this.showConflict();
  }

  storedInWords() {
    const { stored, question } = this.view;
    const outOf = (mark) => `${number(mark + Number(stored.form.extra))} / ${number(question.points)}`;
    if (stored.mark === null && stored.automatic_mark === null) return "Stored: no mark.";
    if (stored.mark === null) {
      return `Stored: ${outOf(stored.automatic_mark)}, ${question.is_test ? "from the test" : "as it was left blank"}.`;
    }
    const by = stored.marker ? `by ${stored.marker}, ${stored.time}` : "not set on this page";
    return `Stored: ${outOf(stored.mark)}, ${by}${stored.awaits ? ", to be confirmed" : ""}.`;
  }

  showConflict() {
    const { view } = this;
    const sides = this.inConflict && [
      [view.stored.marker ? `Stored by ${view.stored.marker}` : "Stored", describe(view.stored.form, view)],
      ["Yours, not saved", describe(this.form, view)],
    ];
    if (JSON.stringify(sides) === this.shownSides) return;
    this.shownSides = JSON.stringify(sides);
    const side = ([heading, lines]) =>
      element("div", {}, element("b", {}, heading), lines.map((line) => element("p", {}, line)));
    const replace = () => {
      this.seen = this.view.stored.version;
      this.save();
    };
    say(
      $("conflict"),
      sides && [
        "This answer was changed after you opened it.",
        element("div", { className: "sides" }, sides.map(side)),
        element(
          "div",
          { className: "actions" },
          element("button", { onclick: () => this.takeStored() }, "Keep the stored one"),
          element("button", { onclick: replace }, "Replace it with mine"),
        ),
      ],
    );
  }

  // Asked every few seconds, so that the page shows what is stored and keeps its claim on the answer.
  async refresh() {
    const reply = await askQuietly("watch", this.place);
    if (!reply || this.isClosed || this.isBusy) return this.view.items;
    if (reply.work_now !== this.view.work_digest) {
      await this.reopen(NEW_WORK);
    } else {
      Object.assign(this.view, reply);
      this.uses = reply.uses;
      this.showStored();
      this.showForm();
    }
    return this.view.items;
  }

  toggle(item) {
    if (this.isBusy) return;
    this.change(toggled(this.form, item));
    $("items").querySelector(`[data-item="${item.id}"]`).scrollIntoView({ block: "nearest" });
  }

  editItem(item) {
    const done = ({ id, changed, typed }) => {
      const added = !item && this.view.items.find((each) => each.id === id);
      if (added) this.toggle(added);
      const kept = typed ? ` ${typed} of them kept a mark that was typed.` : "";
      say($("rubric-news"), changed > 0 && `The change reached ${counted(changed, "answer")}.${kept}`);
    };
    editItem(this.place, item, this.uses, { refresh: () => this.refresh(), done });
  }

  refuse(message) {
    this.refusal = message;
    this.showForm();
  }

  async save() {
    const { mark, faults } = assess(this.form, this.view);
    const { stored } = this.view;
    if (Object.keys(faults).length) return this.refuse("Nothing was saved.");
    if (this.needsConfirming && !$("confirm").checked) {
      return this.refuse("Read the new answer. Then change the mark, or press K if it still holds.");
    }
    if (!this.isChanged && !this.inConflict && !stored.awaits) return this.leave();
    if (mark === null && stored.automatic_mark === null) {
      return this.refuse("This answer has no mark yet. Apply an item or type a mark, or press → to skip it.");
    }
    if ((await this.send(this.form)) && !this.isClosed) await this.moveOn();
  }

  leave() {
    this.setBusy(true);
    return this.moveOn();
  }

  async unmark() {
    if ((await this.send(null)) && !this.isClosed) await this.reopen();
  }

  // Returns whether the server stored it.
  async send(form) {
    if (this.isBusy) return false;
    const focused = document.activeElement;
    this.setBusy(true);
    try {
      await ask("save", { ...this.place, form, seen: this.seen, seen_work: this.seenWork });
      keepDraft("answer", this.view.id, null);
      return true;
    } catch (refusal) {
      this.setBusy(false);
      if (this.isClosed) return false;
      focused.focus({ preventScroll: true });
      this.refuse(refusal.isOffline ? "Not saved, since the server cannot be reached." : refusal.message);
      if (refusal.isConflict) await this.refresh();
      if (!this.isClosed && this.inConflict) this.refuse("Yours was not saved. Choose one of the two.");
      return false;
    }
  }

  // The next answer could not be fetched.
  stay() {
    this.setBusy(false);
    this.refresh();
  }

  async flag() {
    await ask("flag", { ...this.place, flagged: !this.view.stored.flagged }).catch((refusal) => this.refuse(refusal.message));
    await this.refresh();
  }

  onKey(event) {
    handleKey(this, event);
  }
}
