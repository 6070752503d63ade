// One line that tells the reader what Python is doing, with Stop or Try again where they apply.
//
//   parent.append(status.element);
//   status.working();
//   try { await python.call(name, values, { status }); status.say(""); }
//   catch (failure) { status.failed(failure, tryAgain); }
import { button, element } from "./element.js";
import { inLanguage } from "./page.js";

const WORDS = inLanguage({
  en: { loading: "Loading Python…", working: "Running…", progress: "Progress", stop: "Stop", again: "Try again" },
  zh: { loading: "正在加载 Python……", working: "正在运行……", progress: "进度", stop: "停止", again: "重试" },
});

export class Status {
  #text = element("span", { role: "status" });
  #bar = element("progress", { ariaLabel: WORDS.progress });
  #stop;
  #again = button("again", WORDS.again, () => this.#tryAgain());
  #tryAgain;

  constructor(python) {
    this.#stop = button("stop", WORDS.stop, () => python.stop());
    this.element = element("span", { className: "status", tabIndex: -1 }, this.#stop, this.#text, this.#bar, this.#again);
    this.say("");
  }

  loading(share) {
    this.working(WORDS.loading, share);
  }

  /** Without a share between 0 and 1, the bar shows only that work goes on. */
  working(text = WORDS.working, share = 0) {
    this.#show(text, "busy");
    if (share > 0 && share < 1) this.#bar.value = share;
    else this.#bar.removeAttribute("value");
  }

  say(text) {
    this.#show(text, "idle");
  }

  failed(failure, tryAgain) {
    this.#tryAgain = tryAgain;
    this.#show(failure.message, failure.kind === "stopped" ? "idle" : "failed");
  }

  #show(text, state) {
    if (this.#text.textContent !== text) this.#text.textContent = text; // or it is read out again
    const focused = [this.#stop, this.#again].find((control) => control === document.activeElement);
    this.element.dataset.status = state;
    this.#bar.hidden = this.#stop.hidden = state !== "busy";
    this.#again.hidden = state !== "failed";
    if (focused?.hidden) this.element.focus({ preventScroll: true }); // no button: Enter may come twice
  }
}
