// The pictures of a live figure, with the boxes that the reader moves.
import { element } from "../element.js";
import { CORNERS, WHOLE, followKeys, followPointer } from "./moving.js";
import { object, pixelGrid, rectangle, svg, tie } from "./shapes.js";
import { fill } from "./words.js";

const GLAZES = ["blue", "red", "green", "grey"];

/** What stands behind each truth's outline. */
const BACKDROPS = {
  squares: () => [],
  cups: (scene, box, row) => [
    rectangle([scene.extent[0], box[3], scene.extent[2], box[3] + (box[2] - box[0]) / 10], "shelf"),
    object("cup", box, GLAZES[row % GLAZES.length]),
  ],
  ranking: (scene, box) => [object("ball", box, "plain")],
  slots: (scene, box, row) => [object(scene.shapes[row], box, "plain")],
};

const centre = ([x1, y1, x2, y2]) => [(x1 + x2) / 2, (y1 + y2) / 2];
const size = ([x1, y1, x2, y2]) => (x2 - x1) * (y2 - y1);

export class Board {
  #figure;
  #pictures = new Map(); // by image
  #headline = element("p", { className: "headline" });
  #boxes;
  #notes; // a label for each truth

  constructor(figure) {
    const { scene } = (this.#figure = figure);
    const images = [...new Set([...(scene.truth_images ?? [0]), ...(scene.images ?? [])])];
    const frames = images.map((image) => {
      const title = images.length > 1 ? [fill(scene.words.image, { name: image })] : [];
      return element("div", {}, ...title, this.#addPicture(image));
    });
    this.#notes = scene.truths.map((_, row) => this.#pictureOf(scene.truth_images, row).appendChild(element("span")));
    this.#boxes = scene.start.boxes.map((_, row) => this.#addBox(row));
    const hints = ["pointer", "keys"].map((name) => element("span", { className: name }, scene.words[name]));
    const [hint, row] = [element("p", { className: "hint" }, ...hints), element("div", { className: "pictures" }, ...frames)];
    this.element = element("div", { className: "board" }, this.#headline, row, hint);
    new ResizeObserver(() => this.place()).observe(row);
  }

  focus() {
    this.#boxes[this.#figure.selected].box.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: "nearest" });
  }

  draw(view) {
    const { scene, state, selected } = this.#figure;
    this.#headline.textContent = view.headline;
    view.cards.forEach((card, row) => {
      const { box, label } = this.#boxes[row];
      box.dataset.role = label.dataset.role = card.role;
      box.classList.toggle("selected", row === selected);
      label.textContent = card.label;
    });
    this.#notes.forEach((note, row) => {
      const isMissed = view.missed.includes(row);
      note.className = isMissed ? "note missed" : "note";
      note.textContent = isMissed ? scene.words.missed : (scene.truth_names?.[row] ?? "");
    });
    const [{ marks }] = this.#pictures.values(); // only scenes of one image have any
    marks.replaceChildren(
      ...view.shared.map((box) => rectangle(box, "shared")),
      ...view.enclosing.map((box) => rectangle(box, "enclosing")),
      ...view.missed.map((row) => rectangle(scene.truths[row], "missed")),
      ...view.pairs.flatMap(([row, truth]) => tie(centre(state.boxes[row]), centre(scene.truths[truth]))),
    );
    this.place();
  }

  /** Put each box where the state has it, with smaller ones on top, and each label near its box. */
  place() {
    const { scene, state } = this.#figure;
    const [x1, y1, x2, y2] = scene.extent;
    const shares = (box) => box.map((value, edge) => (edge % 2 ? (value - y1) / (y2 - y1) : (value - x1) / (x2 - x1)));
    state.boxes.forEach((corners, row) => {
      const [left, top, right, bottom] = shares(corners);
      const { style } = this.#boxes[row].box;
      style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
      style.setProperty("--layer", state.boxes.filter((other) => size(other) > size(corners)).length);
    });
    const labels = [
      ...this.#boxes.map(({ label }, row) => [label, shares(state.boxes[row]), "above"]),
      ...this.#notes.map((note, row) => [note, shares(scene.truths[row]), scene.truth_names ? "below" : "above"]),
    ];
    for (const { picture } of this.#pictures.values()) {
      arrange(picture, labels.filter(([label]) => label.parentNode === picture && label.textContent));
    }
  }

  #pictureOf(images, row) {
    return this.#pictures.get(images?.[row] ?? 0).picture;
  }

  #addPicture(image) {
    const { scene } = this.#figure;
    const [x1, y1, x2, y2] = scene.extent;
    const here = [...scene.truths.entries()].filter(([row]) => (scene.truth_images?.[row] ?? 0) === image);
    const marks = svg("g");
    const drawing = svg(
      "svg",
      { viewBox: [x1, y1, x2 - x1, y2 - y1].join(" "), preserveAspectRatio: "none", "aria-hidden": true },
      ...(scene.kind === "squares" ? [pixelGrid(scene.extent)] : []),
      ...here.flatMap(([row, box]) => BACKDROPS[scene.kind](scene, box, row)),
      ...here.map(([, box]) => rectangle(box, "truth")),
      marks,
    );
    const picture = element("div", { className: "image" }, drawing);
    picture.style.setProperty("--shape", (x2 - x1) / (y2 - y1));
    this.#pictures.set(image, { picture, marks });
    return picture;
  }

  #addBox(row) {
    const figure = this.#figure;
    const { words, names, images } = figure.scene;
    const picture = this.#pictureOf(images, row);
    const outline = (style) => svg("rect", { width: "100%", height: "100%", class: style });
    // As an application, it gets the arrow keys that a screen reader would keep for itself.
    const box = element(
      "div",
      { className: "box", role: "application", tabIndex: 0, ariaLabel: fill(words.box, { name: names[row] }), ariaDescription: words.keys },
      svg("svg", { "aria-hidden": true }, outline("halo"), outline("outline")),
    );
    const label = element("span", { className: "label" });
    const corners = Object.entries(CORNERS).map(([name, edges]) => [element("span", { className: `corner ${name}` }), edges]);
    const inside = element("span", { className: "inside" });
    for (const [grip, edges] of [[inside, WHOLE], [label, WHOLE], ...corners]) followPointer(figure, row, edges, { grip, box, picture });
    followKeys(figure, row, box);
    box.onfocus = () => figure.select(row);
    box.append(inside, ...corners.map(([grip]) => grip));
    picture.append(box, label);
    return { box, label };
  }
}

/** Give each label the place beside its box where it covers least of the other labels and boxes. */
function arrange(picture, labels) {
  const [width, height] = [picture.clientWidth, picture.clientHeight];
  const sizes = labels.map(([label]) => [label.offsetWidth, label.offsetHeight]);
  const boxes = labels.map(([, box]) => box.map((share, edge) => share * (edge % 2 ? height : width)));
  const covered = (spot, others) =>
    others.reduce((sum, other) => {
      const along = (low) => Math.max(Math.min(spot[low + 2], other[low + 2]) - Math.max(spot[low], other[low]), 0);
      return sum + along(0) * along(1);
    }, 0);
  const taken = [];
  labels.forEach(([label, , side], k) => {
    const [[x1, y1, x2, y2], [w, h], gap] = [boxes[k], sizes[k], 5];
    const [above, below] = [[x1 + gap, y1 - h - 2], [x1 + gap, y2 + 2]];
    const spots = [...(side === "above" ? [above, below] : [below, above]), [x1 - w - gap, y1 + gap], [x2 + gap, y1 + gap], [x1 - w - gap, y2 - h], [x2 + gap, y2 - h]]
      .map(([x, y]) => [Math.max(Math.min(x, width - w), 0), Math.max(Math.min(y, height - h), 0)])
      .map(([x, y]) => [x, y, x + w, y + h]);
    const costs = spots.map((spot, rank) => 10 * covered(spot, taken) + covered(spot, boxes) + 30 * rank);
    taken.push(spots[costs.indexOf(Math.min(...costs))]);
    label.style.translate = `${Math.round(taken[k][0])}px ${Math.round(taken[k][1])}px`;
  });
}
