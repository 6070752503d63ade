// The bar under each block of code. Run runs the block, as it is shown, after the blocks above it.
import { followEdits } from "./copy.js";
import { saveEdit, savedEdit } from "./edits.js";
import { button, element } from "./element.js";
import { inLanguage } from "./page.js";
import { Python } from "./python.js";
import { Status } from "./status.js";

const WORDS = inLanguage({
  en: {
    run: "Run",
    edit: "Edit",
    reset: "Reset",
    editor: "Python code",
    block: "block",
    thisBlock: "this block",
    silent: "Done, with nothing to print.",
    kept: "This is your edit.",
    stale: "The code here or above has changed, so this output may be out of date. Run it again.",
    earlier: "This block did not run, because one above it failed. ",
    goThere: "Go to that block",
    noRun: {
      lab: "Labs run on your own computer.",
      library: "Needs a library that the page lacks. Copy it to run it.",
      build: "This copy of the site was built without Python.",
    },
  },
  zh: {
    run: "运行",
    edit: "编辑",
    reset: "还原",
    editor: "Python 代码",
    block: "代码块",
    thisBlock: "本代码块",
    silent: "运行完毕，没有输出。",
    kept: "这是你改过的代码。",
    stale: "这里或前面的代码改过了，输出可能已经过时，请重新运行。",
    earlier: "前面有代码块出错，这一段没有运行。",
    goThere: "跳到出错的代码块",
    noRun: {
      lab: "实验需要在你自己的电脑上运行。",
      library: "用到了网页里没有的库，请复制到本机运行。",
      build: "这份网站构建时没有带上 Python。",
    },
  },
});

const python = new Python();
const blocks = [];
let hasRunEdits = false; // an edit can change Python itself, or never end

function forgetEdits() {
  if (hasRunEdits) python.stop();
  hasRunEdits = false;
}

function refreshAll() {
  blocks.forEach((block) => block.refresh());
  followEdits(blocks);
}

export function addBars(wrappers) {
  for (const wrapper of wrappers) {
    const bar = element("div", { className: "run-bar" });
    wrapper.append(bar);
    if (wrapper.matches(".runnable")) blocks.push(new Block(wrapper, bar));
    else bar.append(element("span", {}, WORDS.noRun[wrapper.dataset.noRun] ?? ""));
  }
  refreshAll();
}

class Block {
  constructor(wrapper, bar) {
    const { dataset } = wrapper;
    Object.assign(this, { wrapper, published: dataset.code, isAlone: "alone" in dataset, number: blocks.length + 1 });
    this.chain = [...blocks.filter((block) => !block.isAlone && !this.isAlone), this]; // what Run runs
    wrapper.id = `block-${this.number}`;

    // With autocomplete on, Back would put an old edit into an editor that is not shown.
    this.editor = element("textarea", { rows: 1, ariaLabel: WORDS.editor, autocomplete: "off", autocapitalize: "off", spellcheck: false });
    this.editor.addEventListener("input", () => this.setCode(this.editor.value));
    this.editor.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.run();
    });
    this.runButton = button("run", WORDS.run, () => this.run());
    this.status = new Status(python);
    this.output = element("pre", { className: "output", tabIndex: 0, ariaLive: "polite" });
    this.warning = element("p", { className: "stale" }, WORDS.stale);
    bar.before(element("div", { className: "editor" }, this.editor));
    bar.append(
      this.runButton,
      button("edit", WORDS.edit, () => this.edit()),
      button("reset", WORDS.reset, () => this.reset()),
      this.status.element,
    );
    bar.after(this.warning, this.output); // however long the output grows, Stop stays put

    this.code = savedEdit(this) ?? this.published;
    this.show(this.isEdited ? "editing" : "still");
    if (this.isEdited) this.status.say(WORDS.kept);
  }

  get isEdited() {
    return this.code !== this.published;
  }

  get dependsOnEdits() {
    return this.chain.some((block) => block.isEdited);
  }

  /** `state` is "still" (as published), "editing", "busy" or "done". The style sheet does the rest. */
  show(state) {
    this.wrapper.dataset.state = this.state = state;
    this.runButton.ariaDisabled = state === "busy";
  }

  setCode(code) {
    this.code = code;
    saveEdit(this);
    if (this.state !== "busy") this.status.say("");
    refreshAll();
  }

  /** Show the code, and mark an output that came from other code. */
  refresh() {
    if (this.editor.value !== this.code) this.editor.value = this.code;
    this.editor.parentNode.dataset.text = this.code; // gives the editor its height
    const isStale =
      this.state === "still"
        ? this.dependsOnEdits && this.wrapper.querySelector("code .go")
        : this.output.textContent && this.chain.some(({ code }, k) => code !== this.ran[k]);
    this.wrapper.toggleAttribute("data-stale", Boolean(isStale));
  }

  edit() {
    this.show("editing");
    this.refresh();
    this.editor.focus();
  }

  async run() {
    if (this.state === "busy") return;
    // Published code gets a Python that no edit has touched, and nothing waits for an edit to end.
    if (!this.dependsOnEdits || blocks.some((block) => block.state === "busy")) forgetEdits();
    hasRunEdits ||= this.dependsOnEdits;

    this.ran = this.chain.map((block) => block.code);
    this.output.replaceChildren();
    this.show("busy");
    this.status.working();
    this.refresh();
    const named = this.chain.map((block) => [`<${block === this ? WORDS.thisBlock : block.name}>`, block.code]);
    const options = { needs: ["blocks.py"], status: this.status, onProgress: (text) => this.output.append(text) };
    try {
      const error = await python.call("blocks.run", [named], options);
      if (error) this.showError(this.chain[error.block], error.traceback);
      this.status.say(this.output.textContent ? "" : WORDS.silent);
    } catch (failure) {
      if (this.state !== "busy") return; // stopped by Reset
      this.status.failed(failure, () => this.run());
    }
    this.show("done");
    this.refresh();
  }

  get name() {
    return `${WORDS.block} ${this.number}`;
  }

  link(text) {
    return element("a", { href: `#${this.wrapper.id}` }, text);
  }

  /** Every other block that a traceback names is a link. */
  showError(failed, traceback) {
    const linked = (part) => this.chain.find((block) => part === `<${block.name}>`)?.link(part) ?? part;
    const lead = failed === this ? [] : [WORDS.earlier, failed.link(WORDS.goThere), "\n"];
    this.output.append(element("span", { className: "error" }, ...lead, ...traceback.split(/(<[^<>]+>)/).map(linked)));
  }

  reset() {
    if (this.state === "busy") python.stop();
    forgetEdits();
    this.output.replaceChildren();
    this.show("still");
    this.setCode(this.published);
    this.status.element.focus({ preventScroll: true });
  }
}
