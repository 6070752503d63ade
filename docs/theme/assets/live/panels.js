// The parts of a live figure that are words. Each has an `element`, and draws a view into it.
import { element } from "../element.js";
import { fill } from "./words.js";

const PAUSE = 500; // milliseconds of rest before a screen reader is told

/** A card for each box, which also chooses it. With a curve, they stand in the order of rank. */
export class Cards {
  constructor(figure) {
    this.figure = figure;
    this.cards = figure.scene.names.map((_, row) => element("button", { type: "button", className: "card", onclick: () => figure.select(row) }));
    this.element = element("div", { className: "cards" }, ...this.cards);
  }

  draw({ cards, curve }) {
    cards.forEach(({ role, verdict, lines }, row) => {
      const card = this.cards[row];
      const texts = [this.figure.scene.names[row], ...lines, verdict];
      if (!card.children.length) card.append(...texts.map(() => element("span")));
      texts.forEach((text, k) => (card.children[k].textContent = text));
      card.dataset.role = role;
      card.ariaPressed = row === this.figure.selected;
    });
    curve?.rows.forEach((row, rank) => {
      const now = this.element.children[rank];
      if (now !== this.cards[row]) now.before(this.cards[row]);
    });
  }
}

/** The chosen box's score and class, and the threshold: whichever of them the state has. */
export class Controls {
  #updates = [];
  element = element("div", { className: "controls" });

  constructor(figure) {
    const { scene } = (this.figure = figure);
    if ("scores" in scene.start) this.#add("scores", scene.words.score, slider(0.01, 1));
    if ("labels" in scene.start) this.#add("labels", scene.words.class, element("select", {}, ...scene.classes.map((name, k) => new Option(name, k))));
    if ("threshold" in scene.start) this.#add("threshold", scene.words.threshold, slider(0.15, 0.95));
  }

  draw() {
    for (const update of this.#updates) update();
  }

  #add(name, words, input) {
    const { figure } = this;
    const [title, shown] = [element("span"), element("span", { ariaHidden: true })];
    const where = () => (Array.isArray(figure.state[name]) ? [figure.state[name], figure.selected] : [figure.state, name]);
    input.name = name;
    input.oninput = () => {
      const [holder, key] = where();
      holder[key] = Number(input.value);
      figure.changed();
    };
    this.#updates.push(() => {
      const [holder, key] = where();
      title.textContent = fill(words, { name: figure.scene.names[figure.selected] });
      input.value = holder[key];
      if (input.type === "range") shown.textContent = holder[key].toFixed(2);
    });
    this.element.append(element("label", {}, title, input, shown));
  }
}

const slider = (min, max) => element("input", { type: "range", min, max, step: 0.01 });

/** A challenge is solved once the reader lets go while it is met. It stays so after Reset. */
export class Challenges {
  constructor(figure) {
    const { challenges, words } = (this.figure = figure).scene;
    this.items = challenges.map(({ task }) => element("li", {}, task, element("span", { className: "lesson", role: "status" })));
    this.element = element("div", { className: "challenges" }, element("b", {}, words.challenges), element("ul", {}, ...this.items));
  }

  draw({ met }) {
    const { scene, isHeld } = this.figure;
    scene.challenges.forEach(({ name, lesson }, k) => {
      const item = this.items[k];
      item.classList.toggle("met", met[name]);
      if (!met[name] || isHeld || item.classList.contains("solved")) return;
      item.classList.add("solved");
      item.lastChild.append(element("b", {}, scene.words.solved), lesson);
    });
  }
}

/** Tells a screen reader of the chosen box, of each other whose verdict changed, and the headline. */
export class Announcer {
  #told;
  #timer;
  element = element("p", { className: "unseen announcer", role: "status" });

  constructor(figure) {
    this.figure = figure;
  }

  draw({ cards, headline }) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const { scene, selected } = this.figure;
      const news = cards.flatMap(({ verdict, lines }, row) => {
        if (row === selected) return [scene.names[row], verdict, ...lines].join(", ");
        return verdict === this.#told?.[row].verdict ? [] : `${scene.names[row]}, ${verdict}`;
      });
      const text = [...news, headline].join("; ");
      if (this.element.textContent !== text) this.element.textContent = text;
      this.#told = cards;
    }, PAUSE);
  }
}
