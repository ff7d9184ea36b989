// formgrader waits for the start-up signal of MathJax 2, which it would fetch from the web. This gives it from 3.
const typeset = new Promise((resolve) => {
  window.MathJax = {
    loader: { load: ["ui/safe"] },
    tex: { inlineMath: [["$", "$"], ["\\(", "\\)"]], packages: { "[-]": ["require", "html"] } },
    options: { enableMenu: false },
    startup: {
      pageReady: () => MathJax.startup.defaultPageReady().finally(resolve),
      ready() {
        MathJax.Hub = { Startup: { signal: { Interest: (listener) => typeset.then(() => listener("End")) } } };
        MathJax.startup.defaultReady();
      },
    },
  };
});

// Start in the first box that awaits a mark, wherever the last submission left off.
const indexFromAddress = FormGrader.prototype.setIndexFromUrl;
FormGrader.prototype.setIndexFromUrl = function () {
  indexFromAddress.call(this);
  const first = document.getElementById($("#marking").attr("data-first"));
  if (first && !location.search.includes("index=")) {
    this.setCurrentIndex(this.getIndex(first));
    this.last_selected = $(first);
  }
};

// formgrader starts when the page has loaded, which may be before MathJax has.
const start = FormGrader.prototype.init;
FormGrader.prototype.init = function () {
  typeset.then(() => start.call(this));
};

// formgrader promises all of MathJax in comments, and feedback pages set only TeX between dollars.
const showComment = CommentUI.prototype.initialize;
CommentUI.prototype.initialize = function () {
  showComment.call(this);
  this.$comment.attr("placeholder", this.model.get("auto_comment") || "A comment for the student. TeX goes between dollar signs");
};

// formgrader says nothing when a mark does not reach the server.
let unsaved = false;
$(document).on("ajaxError", () => {
  unsaved = true;
  $("#marking").addClass("unsaved").children("span").text("Not saved. Is `autograder mark` still running? Reload the page.");
});

// Leaving a box saves it, and leaving the page must wait for that.
function afterSaving(go) {
  document.activeElement.blur();
  const unlessFailed = () => unsaved || go();
  if ($.active) $(document).one("ajaxStop", unlessFailed);
  else unlessFailed();
}

$(() => {
  const next = document.getElementById("next-unmarked");
  const goOn = (event) => {
    event.preventDefault();
    event.stopPropagation();
    afterSaving(() => location.assign(next.href));
  };
  next.addEventListener("click", goOn);
  addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && goOn(event), true);
  $("#whole").on("change", (event) => {
    document.cookie = `${$("#marking").attr("data-cookie")}=${Number(event.target.checked)}; path=/; samesite=strict`;
    afterSaving(() => location.assign(location.pathname));
  });
  // Tab would land here after each mark, and the next question's mark would become extra credit.
  $(".extra-credit").removeClass("tabbable");
  // A live notebook would run a student's code outside the sandbox.
  $(".live-notebook a").removeAttr("href title data-link data-original-title");
});
