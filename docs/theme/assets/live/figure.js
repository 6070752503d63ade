// A live figure. It keeps what the reader has changed, asks site_tools/browser/live.py for a view
// of that, and hands the view to each of its parts to draw.
import { button, element } from "../element.js";
import { Failure, Python } from "../python.js";
import { Status } from "../status.js";
import { Board } from "./board.js";
import { Curve, Matrix } from "./charts.js";
import { Announcer, Cards, Challenges, Controls } from "./panels.js";

const python = new Python(); // one for all figures, out of reach of the reader's own code
const figures = new Map();

export function open(place, start) {
  if (!figures.has(place)) figures.set(place, new Figure(place, start));
  figures.get(place).open();
}

let styles;

function loadStyles() {
  return (styles ??= new Promise((onload, reject) => {
    const onerror = () => {
      styles = null;
      reject(new Failure("download"));
    };
    document.head.append(element("link", { rel: "stylesheet", href: new URL("figure.css", import.meta.url), onload, onerror }));
  }));
}

class Figure {
  selected = 0;
  isHeld = false; // a pointer is down, so the state may only be passing through
  #status = new Status(python);
  #parts;
  #view;
  #isAsking = false;
  #isStale = false;

  constructor(place, start) {
    Object.assign(this, { place, start, scene: JSON.parse(place.dataset.live) });
    this.state = structuredClone(this.scene.start);
    start.after(this.#status.element);
  }

  async open() {
    if (this.#isAsking) return;
    this.#status.loading(0);
    if (!(await this.#ask(() => this.open()))) return;
    const hasFocus = this.place.contains(document.activeElement);
    if (!this.#parts) this.#build();
    this.place.classList.add("open");
    this.#draw();
    if (hasFocus) this.board.focus();
  }

  /** The boxes follow at once. While Python is busy, only the newest state waits for it. */
  async changed() {
    this.board.place();
    this.#isStale = true;
    while (this.#isStale && !this.#isAsking) {
      this.#isStale = false;
      if (await this.#ask(() => this.changed())) this.#draw();
    }
  }

  select(row) {
    this.selected = row;
    this.#draw();
  }

  async #ask(tryAgain) {
    this.#isAsking = true;
    try {
      await loadStyles();
      const options = { needs: ["live.py"], status: this.#status };
      this.#view = await python.call("live.view", [this.scene, this.state], options);
      this.#status.say("");
      return true;
    } catch (failure) {
      this.#status.failed(failure, tryAgain);
      return false;
    } finally {
      this.#isAsking = false;
    }
  }

  #draw() {
    for (const part of this.#parts) part.draw(this.#view);
  }

  #build() {
    const { words } = this.scene;
    const chart = this.#view.curve ? [new Curve(this)] : this.#view.matrix.length ? [new Matrix(this)] : [];
    this.board = new Board(this);
    this.#parts = [this.board, new Cards(this), new Controls(this), ...chart, new Challenges(this), new Announcer(this)];
    const body = element("div", { className: `live-body ${this.scene.kind}` }, ...this.#parts.map((part) => part.element));
    body.addEventListener("pointerdown", () => (this.isHeld = true));
    // A menu that opens under the pointer may swallow its release, and report only the change.
    for (const type of ["pointerup", "pointercancel", "change"]) addEventListener(type, () => this.#letGo());
    this.place.prepend(body);
    this.start.after(button("restart", words.reset, () => this.#reset()), button("close", words.close, () => this.#close()));
  }

  #letGo() {
    if (!this.isHeld) return;
    this.isHeld = false;
    this.changed();
  }

  #reset() {
    this.state = structuredClone(this.scene.start);
    this.changed();
  }

  #close() {
    this.place.classList.remove("open");
    this.start.focus();
  }
}
