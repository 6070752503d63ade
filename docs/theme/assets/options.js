// The command's options as a form, and as the buttons that lead on from a refusal or a finding.
import { button, element } from "./element.js";
import { inLanguage } from "./page.js";

const WORDS = inLanguage({
  en: {
    options: "Options",
    usual: "as is usual for the file",
    labels: {
      "truth-format": "The truth's boxes",
      "results-format": "The results' boxes",
      split: "Split",
      cap: "Cap for each image and class",
      repair: "Repair the numbering",
      "add-empty-images": "Count unknown images as empty",
      "drop-unknown": "Drop the unknown records",
    },
    set: {
      "truth-format": (format) => `Read the truth as ${format}`,
      "results-format": (format) => `Read the results as ${format}`,
      cap: (cap) => `Raise the cap to ${cap}`,
    },
    choose: {
      "truth-format": "Choose the truth's format",
      "results-format": "Choose the results' format",
      split: "Choose the split",
      cap: "Choose the cap",
    },
  },
  zh: {
    options: "选项",
    usual: "按这种文件的惯例",
    labels: {
      "truth-format": "真值的框格式",
      "results-format": "结果的框格式",
      split: "数据划分",
      cap: "每张图每个类别的数量上限",
      repair: "修复编号",
      "add-empty-images": "把未知图像算作空图",
      "drop-unknown": "丢弃未知的记录",
    },
    set: {
      "truth-format": (format) => `按 ${format} 读取真值`,
      "results-format": (format) => `按 ${format} 读取结果`,
      cap: (cap) => `把上限提高到 ${cap}`,
    },
    choose: {
      "truth-format": "选择真值的格式",
      "results-format": "选择结果的格式",
      split: "选择数据划分",
      cap: "设置数量上限",
    },
  },
});

const FORMATS = ["", "-fraction"].flatMap((unit) => ["xywh", "xyxy", "cxcywh"].map((name) => name + unit));

function control(name) {
  if (name.endsWith("-format")) {
    return element("select", { name }, new Option(WORDS.usual, ""), ...FORMATS.map((format) => new Option(format)));
  }
  if (name === "split") return element("input", { name, placeholder: "val", autocapitalize: "off" });
  return element("input", name === "cap" ? { name, type: "number", min: 1 } : { name, type: "checkbox" });
}

export class Options {
  #form = element("form", { autocomplete: "off", onsubmit: (event) => event.preventDefault() });
  #onChange;

  constructor(onChange) {
    for (const [name, label] of Object.entries(WORDS.labels)) {
      this.#form.append(element("label", {}, element("span", {}, label), control(name)));
    }
    this.#onChange = this.#form.onchange = onChange;
    this.element = element("details", { className: "options" }, element("summary", {}, WORDS.options), this.#form);
  }

  /** Fields of the package's `Request`, or null while the form holds something invalid. */
  get request() {
    if (!this.#form.reportValidity()) return null;
    const { cap, repair, ...rest } = Object.fromEntries(new FormData(this.#form));
    const given = Object.entries({ ...rest, renumber: repair }).filter(([, value]) => value?.trim());
    const asPython = ([name, value]) => [name.replaceAll("-", "_"), name in WORDS.choose ? value.trim() : true];
    return { cap: Number(cap) || null, reading: Object.fromEntries(given.map(asPython)) };
  }

  /** What was chosen for one file must not be applied to the next. */
  reset() {
    this.#form.reset();
    this.element.open = false;
  }

  /** Repaired results are plain COCO, with the truth's numbers. */
  resetForRepaired() {
    for (const name of ["results-format", "repair"]) this.#set(name, "");
  }

  /** The buttons for an option that a message names, perhaps with a value. */
  buttons(name, value) {
    if (!Object.hasOwn(WORDS.labels, name)) return [];
    const apply = (to) => () => ((this.element.open = true), this.#set(name, to), this.#onChange());
    if (!(name in WORDS.choose)) return [button("way", WORDS.labels[name], apply("on"))];
    const choose = button("way", WORDS.choose[name], () => ((this.element.open = true), this.#form.elements[name].focus()));
    if (!value || !(name in WORDS.set)) return [choose];
    const set = button("way", WORDS.set[name](value), apply(value));
    return name === "cap" ? [set] : [set, choose]; // a format is only a guess
  }

  #set(name, value) {
    const field = this.#form.elements[name];
    if (field.type === "checkbox") field.checked = Boolean(value);
    else field.value = value;
  }
}
