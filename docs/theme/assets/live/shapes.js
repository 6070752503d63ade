// The marks of the still figures, in SVG. Their colours and line styles are in figure.css.

export function svg(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export const rectangle = ([x1, y1, x2, y2], style) => svg("rect", { x: x1, y: y1, width: x2 - x1, height: y2 - y1, class: style });

export const line = (points, style) => svg("polyline", { points: points.join(" "), class: style });

/** A bow that ends in a dot. Two that run in opposite directions bend apart. */
export function tie([x1, y1], [x2, y2]) {
  const bend = [(x1 + x2) / 2, (y1 + y2) / 2 - (x2 - x1) / 2];
  return [svg("path", { d: `M${x1} ${y1}Q${bend} ${x2} ${y2}`, class: "pair" }), svg("path", { d: `M${x2} ${y2}h0`, class: "pair end" })];
}

// Each fills the unit square.
const OBJECTS = {
  ball: () => [svg("circle", { cx: 0.5, cy: 0.5, r: 0.5 })],
  cup: () => [
    svg("circle", { cx: 0.76, cy: 0.47, r: 0.1975, class: "handle" }),
    svg("path", { d: "M0 .09C0 .7 .04 1 .26 1H.52C.74 1 .78 .7 .78 .09A.39 .09 0 0 0 0 .09" }),
    svg("rect", { x: 0.108, y: 0.3, width: 0.054, height: 0.36, rx: 0.022, opacity: 0.45, class: "shine" }),
    svg("ellipse", { cx: 0.39, cy: 0.09, rx: 0.35, ry: 0.06, opacity: 0.7, class: "shine" }),
  ],
  vase: () => [
    svg("path", { d: "M.26 .04C.46 .34 0 .36 0 .64C0 .82 .2 .92 .28 1H.72C.8 .92 1 .82 1 .64C1 .36 .54 .34 .74 .04A.24 .04 0 0 0 .26 .04" }),
    svg("ellipse", { cx: 0.5, cy: 0.04, rx: 0.2, ry: 0.025, opacity: 0.7, class: "shine" }),
  ],
};

/** The object of that name, filling a box. A name with no drawing leaves the box empty. */
export function object(name, [x1, y1, x2, y2], glaze) {
  const transform = `translate(${x1} ${y1}) scale(${x2 - x1} ${y2 - y1})`;
  return svg("g", { transform, class: `object ${glaze}` }, ...(OBJECTS[name]?.() ?? []));
}

/** A line at every whole coordinate. */
export function pixelGrid([x1, y1, x2, y2]) {
  let d = "";
  for (let x = Math.ceil(x1); x <= x2; x++) d += `M${x} ${y1}V${y2}`;
  for (let y = Math.ceil(y1); y <= y2; y++) d += `M${x1} ${y}H${x2}`;
  return svg("path", { d, class: "grid" });
}
