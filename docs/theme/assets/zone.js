// A place to drop or pick files and folders. What it holds is `given`, or null:
//
//   { name, files }   `files` is a Map from path to File. `name` is the one file or folder that
//                     holds them all, and so begins each path.
import { button, element } from "./element.js";
import { inLanguage } from "./page.js";

const WORDS = inLanguage({
  en: {
    folder: "Choose a folder",
    remove: "Remove",
    listing: "Listing the files…",
    count: (name, count) => `${name}, ${count.toLocaleString("en")} file${count === 1 ? "" : "s"}`,
    empty: "No files were found there. If they are in an archive, unpack it first.",
    unreadable: "The browser could not read that. Try the buttons.",
  },
  zh: {
    folder: "选择文件夹",
    remove: "移除",
    listing: "正在列出文件……",
    count: (name, count) => `${name}，${count.toLocaleString("en")} 个文件`,
    empty: "没有找到文件。如果文件在压缩包里，请先解压。",
    unreadable: "浏览器读不了拖入的内容，请改用按钮选择。",
  },
});

const isHidden = (name) => name.startsWith("."); // as the command leaves them out

/** The files of dropped entries, as `[path, File]`. Past `most`, the rest are not looked for. */
async function filesWithin(entries, most) {
  const [found, waiting] = [[], [...entries]];
  while (waiting.length && found.length <= most) {
    const entry = waiting.pop();
    if (entry.isFile) found.push(entry);
    else {
      const reader = entry.createReader(); // it gives a folder's entries a batch at a time
      for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
        for (const inner of batch) if (!isHidden(inner.name)) (inner.isFile ? found : waiting).push(inner);
        if (found.length > most) break;
      }
    }
  }
  const file = (entry) => (found.length > most ? null : new Promise((...ends) => entry.file(...ends)));
  return Promise.all(found.map(async (entry) => [entry.fullPath.slice(1), await file(entry)]));
}

export class Zone {
  given = null;
  #chosen = element("span", { role: "status" });
  #remove = button("remove", WORDS.remove, () => (this.take([]), this.#input.focus()));
  #turn = 0; // a slow listing must not replace what was given after it
  #input;
  #onChange;

  /** `box` holds a file input. A folder of more than `mostFiles` is held without its Files. */
  constructor(box, mostFiles, onChange) {
    [this.#input, this.#onChange] = [box.querySelector("input"), onChange];
    this.role = this.#input.name;
    this.folderInput = element("input", { type: "file", name: `${this.role}-folder`, webkitdirectory: true });
    this.#input.parentNode.after(element("label", { className: "pick" }, WORDS.folder, this.folderInput));
    box.append(element("div", { className: "chosen" }, this.#chosen, this.#remove));
    this.box = box;
    this.hold([]);

    for (const input of [this.#input, this.folderInput]) {
      input.onchange = () => {
        const pairs = [...input.files].map((file) => [file.webkitRelativePath || file.name, file]);
        input.value = ""; // or picking the same file again, perhaps rewritten, would go unnoticed
        if (pairs.length) this.take(pairs.filter(([path]) => !path.split("/").slice(1).some(isHidden)), WORDS.empty);
      };
    }
    box.ondragover = (event) => (event.preventDefault(), event.stopPropagation(), box.classList.add("over"));
    box.ondragleave = () => box.classList.remove("over");
    box.ondrop = (event) => (event.preventDefault(), box.classList.remove("over"), this.#drop(event.dataTransfer, mostFiles));
  }

  /** Take what was picked before this script had loaded. */
  catchUp() {
    this.#input.onchange();
  }

  /** Hold these pairs of path and File, and say nothing to the page. */
  hold(pairs, ifNone = "") {
    this.#turn++;
    const tops = new Set(pairs.map(([path]) => path.split("/")[0]));
    const [name, above] = tops.size > 1 ? [this.role, `${this.role}/`] : [[...tops][0], ""];
    const files = new Map(pairs.map(([path, file]) => [above + path, file]));
    this.given = files.size ? { name, files } : null;
    const isPlain = files.has(name) || pairs[0]?.[1] === null;
    this.#chosen.textContent = !this.given ? ifNone : isPlain ? name : WORDS.count(name, files.size);
    this.#remove.hidden = !this.given;
    this.box.classList.toggle("filled", Boolean(this.given));
  }

  take(pairs, ifNone) {
    this.hold(pairs, ifNone);
    this.#onChange(this);
  }

  async #drop({ items, files }, mostFiles) {
    if (!files.length) return; // text or a link
    const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (!entries.length) return this.take([...files].map((file) => [file.name, file])); // not from a disk
    this.take([], WORDS.listing);
    const turn = this.#turn;
    const pairs = await filesWithin(entries, mostFiles).catch(() => null);
    if (turn === this.#turn) this.take(pairs ?? [], pairs ? WORDS.empty : WORDS.unreadable);
  }
}
