// Turns a pointer and the arrow keys into moves of a box's edges.

/** Which of `[x1, y1, x2, y2]` each grip moves. */
export const WHOLE = [0, 1, 2, 3];
export const CORNERS = { nw: [0, 1], ne: [2, 1], sw: [0, 3], se: [2, 3] };

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SMALLEST = 2; // steps

/** The box after its `edges` move by whole steps. It stays in the picture and never turns over. */
function moved(box, edges, steps, { extent, step }) {
  return box.map((value, edge) => {
    if (!edges.includes(edge)) return value;
    const [low, high] = [edge % 2, (edge % 2) + 2];
    const spare = Math.max(box[high] - box[low] - SMALLEST * step, 0);
    const least = edges.includes(low) ? extent[low] - box[low] : -spare;
    const most = edges.includes(high) ? extent[high] - box[high] : spare;
    return Number((value + Math.min(Math.max(steps[low] * step, least), most)).toFixed(6));
  });
}

function move(figure, row, from, edges, steps) {
  const box = moved(from, edges, steps, figure.scene);
  if (String(box) === String(figure.state.boxes[row])) return;
  figure.state.boxes[row] = box;
  figure.changed();
}

/** `box` takes the focus, and `picture` is the element that the scene's extent fills. */
export function followPointer(figure, row, edges, { grip, box, picture }) {
  grip.onpointerdown = (down) => {
    if (down.button || !down.isPrimary) return;
    down.preventDefault(); // or the press would select text, and take the focus from the box
    box.focus({ preventScroll: true, focusVisible: false });
    const { extent: [x1, y1, x2, y2], step } = figure.scene;
    const [from, { width, height }] = [figure.state.boxes[row], picture.getBoundingClientRect()];
    grip.setPointerCapture(down.pointerId);
    grip.onlostpointercapture = () => (grip.onpointermove = null);
    grip.onpointermove = ({ pageX, pageY, pointerId }) => {
      const way = [((pageX - down.pageX) / width) * (x2 - x1), ((pageY - down.pageY) / height) * (y2 - y1)];
      if (pointerId === down.pointerId) move(figure, row, from, edges, way.map((length) => Math.round(length / step)));
    };
  };
}

export function followKeys(figure, row, box) {
  box.onkeydown = (event) => {
    if (!(event.key in ARROWS) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    move(figure, row, figure.state.boxes[row], event.shiftKey ? CORNERS.se : WHOLE, ARROWS[event.key]);
  };
}
