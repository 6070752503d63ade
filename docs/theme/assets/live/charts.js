// The precision-recall curve and the cost matrix, as plots/curves.py and plots/sets.py draw them.
import { element } from "../element.js";
import { line, rectangle, svg } from "./shapes.js";

const [WIDTH, HEIGHT] = [340, 184];
const x = (recall) => 46 + recall * (WIDTH - 66);
const y = (precision) => HEIGHT - 34 - precision * (HEIGHT - 52);
const text = (words, at, style = "") => svg("text", { x: at[0], y: at[1], class: style }, words);

export class Curve {
  #marks = svg("g");

  constructor(figure) {
    const { words } = figure.scene;
    this.figure = figure;
    this.element = svg(
      "svg",
      { class: "curve", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": words.curve },
      line([[x(0), y(1.1)], [x(0), y(0)], [x(1), y(0)]], "axis"),
      ...[0, 0.2, 0.4, 0.6, 0.8, 1].map((tick) => text(tick.toFixed(1), [x(tick), y(0) + 16], "tick")),
      ...[0, 0.5, 1].map((tick) => text(tick.toFixed(1), [x(0) - 16, y(tick) + 4], "tick")),
      text(words.recall, [x(0.5), HEIGHT - 3]),
      svg("g", { transform: `translate(11 ${y(0.5)}) rotate(-90)` }, text(words.precision, [0, 0])),
      this.#marks,
    );
  }

  draw({ cards, curve: { rows, recall, precision, envelope } }) {
    const points = rows.map((_, rank) => [x(recall[rank]), y(precision[rank])]);
    const strips = rows.map((_, rank) => [x(recall[rank - 1] ?? 0), y(envelope[rank]), x(recall[rank]), y(0)]);
    const steps = strips.flatMap(([left, top, right]) => [[left, top], [right, top]]);
    const dots = rows.map((row, rank) => {
      const [[left, top], isHit] = [points[rank], cards[row].role === "correct"];
      const mark = isHit ? svg("circle", { r: 4 }) : svg("path", { d: "M-3-3l6 6m0-6l-6 6" });
      // Points that lie too close for a name each leave it to the first of them, and to the chosen box.
      const isCrowded = points.slice(0, rank).some(([u, v]) => u === left && Math.abs(v - top) < 8);
      const name = isCrowded && row !== this.figure.selected ? "" : this.figure.scene.names[row];
      return svg("g", { transform: `translate(${left} ${top})`, "data-role": cards[row].role }, mark, text(name, isHit && precision[rank] === envelope[rank] ? [7, -6] : [11, 7]));
    });
    this.#marks.replaceChildren(
      ...strips.map((strip) => rectangle(strip, "strip")),
      line([...steps, [steps.at(-1)[0], y(0)], [x(1), y(0)]], "envelope"),
      line(points, "walk"),
      ...dots,
    );
  }
}

export class Matrix {
  #body = element("tbody");

  constructor({ scene }) {
    this.scene = scene;
    const heads = scene.truth_names.map((name) => element("th", { scope: "col" }, name));
    const head = element("thead", {}, element("tr", {}, element("td"), ...heads));
    this.element = element("table", { className: "matrix" }, element("caption", {}, scene.words.terms), head, this.#body);
  }

  draw({ matrix, pairs }) {
    const cell = ([total, terms], row, column) => {
      const isChosen = pairs.some(([i, j]) => i === row && j === column);
      const mark = isChosen ? [element("span", { className: "unseen" }, this.scene.words.chosen)] : [];
      return element("td", { className: isChosen ? "chosen" : "" }, element("b", {}, total), element("small", {}, terms), ...mark);
    };
    const rows = matrix.map((entries, row) =>
      element("tr", {}, element("th", { scope: "row" }, this.scene.names[row]), ...entries.map((entry, column) => cell(entry, row, column))),
    );
    this.#body.replaceChildren(...rows);
  }
}
