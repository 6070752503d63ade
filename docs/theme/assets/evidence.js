// Makes the marks of checks.js into buttons, each of which says how its piece was checked.
import { element } from "./element.js";
import { inLanguage } from "./page.js";

const WORDS = inLanguage({
  en: {
    hint: "Choose anything marked to see how it was checked.",
    close: "Close",
    more: "What the checks cannot see",
    code: "Code", inputs: "With", value: "Unrounded value", gives: "Gives", noted: "As noted", source: "Source",
    first: (shown, all) => `First ${shown} of ${all}`,
    samples: (count) => `Tried on ${count} sample${count > 1 ? "s" : ""}.`,
    usesQuoted: "It rests on a quoted figure, which the build does not compute.",
    kinds: {
      number: ["Checked number", "This code gives it, to the digits shown."],
      quoted: ["Quoted figure", "The build does not compute it. It checks only that the page says what was noted from the source."],
      amount: ["Checked word", "The amount was compared with what this code gives."],
      comparison: ["Checked comparison", "It holds for the two values that this code gives."],
      verdict: ["Checked verdict", "The word stands for what this code gives."],
      code: ["Checked code", "It agrees with what this code gives."],
      statement: ["Checked statement", "The words before the tick carry this condition, and it is true. The wording itself is not checked."],
      formula: ["Checked formula", "Worked out as it is printed, it agrees with this code."],
      condition: ["Checked condition", "Worked out as it is printed, it is true or false just where this code is."],
      arithmetic: ["Checked arithmetic", "Each side was worked out as it is printed, and the relation holds."],
      identity: ["Checked formula", "It held at each set of numbers that was put in for its symbols, which is no proof."],
    },
  },
  zh: {
    hint: "点选任意一处标记，看看它是怎样检查的。",
    close: "关闭",
    more: "哪些问题查不出来",
    code: "代码", inputs: "其中", value: "未舍入的值", gives: "结果", noted: "记录的值", source: "出处",
    first: (shown, all) => `${all} 组中的前 ${shown} 组`,
    samples: (count) => `共试了 ${count} 组取值。`,
    usesQuoted: "其中用到了引用的数据，构建时并不计算它。",
    kinds: {
      number: ["数字已检查", "这段代码的结果，在所写的位数内与它一致。"],
      quoted: ["引用的数据", "构建时不计算它，只核对页面与摘自出处的记录是否一致。"],
      amount: ["用词已检查", "这个词表示的数量，已与这段代码的结果核对。"],
      comparison: ["比较已检查", "这段代码给出两个值，它们满足这个关系。"],
      verdict: ["判定已检查", "这个词说的就是这段代码的结果。"],
      code: ["代码已检查", "它与下面这段代码的结果一致。"],
      statement: ["论断已检查", "对勾前面的话附有这个条件，条件成立。措辞本身不在检查之列。"],
      formula: ["公式已检查", "照页面上的写法求值，结果与这段代码一致。"],
      condition: ["条件已检查", "照页面上的写法求值，成立与否和这段代码一致。"],
      arithmetic: ["算式已检查", "照页面上的写法算出每一边，关系成立。"],
      identity: ["公式已检查", "给各个符号代入的每一组数都使它成立，但这不等于证明。"],
    },
  },
});
const MARGIN = 8; // pixels between the panel and its mark, or the window's edge

const checks = document.querySelector("script[data-about]").dataset;
const panel = element("dialog", { className: "evidence", tabIndex: -1 });
let chosen; // the button whose panel is open

/** Fetch the page's records. Returns a function that shows marks, and returns one that hides them. */
export async function load() {
  const { version, records } = await (await fetch(`checks.json?${checks.version}`)).json();
  if (version !== checks.version) throw new Error("The site has changed since this page was loaded.");
  document.body.append(panel);
  return (marks, hint) => {
    const ticks = marks.map((mark) => activate(mark, records[mark.dataset.check]));
    hint.textContent = WORDS.hint;
    return () => {
      close();
      for (const tick of ticks) tick?.remove();
      hint.textContent = "";
    };
  };
}

/** Words are their own button. A formula and a link keep their roles, and get a tick, which is returned. */
function activate(mark, record) {
  const link = mark.closest("a");
  const needsTick = link || mark.querySelector("math") || record.kind === "statement";
  const tick = needsTick ? element("span", { className: "tick", ariaLabel: WORDS.kinds[record.kind][0] }) : null;
  const button = Object.assign(tick ?? mark, { role: "button", tabIndex: 0, ariaHasPopup: "dialog", ariaExpanded: "false" });
  if (link) link.after(tick);
  else if (tick) mark.append(tick);
  (link ? tick : mark).onclick = () => (chosen === button ? close() : open(button, record));
  button.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    button.click();
  };
  return tick;
}

function open(button, record) {
  close();
  chosen = Object.assign(button, { ariaExpanded: "true" });
  const [title, claim] = WORDS.kinds[record.kind];
  const isCounted = record.samples > 1 || ["formula", "condition"].includes(record.kind);
  const isMixed = record.sources.length && record.kind !== "quoted";
  const sentences = [claim, isCounted && WORDS.samples(record.samples), isMixed && WORDS.usesQuoted];
  panel.ariaLabel = title;
  panel.replaceChildren(
    element("strong", {}, title),
    element("button", { type: "button", onclick: close }, WORDS.close),
    element("p", {}, sentences.filter(Boolean).join(inLanguage({ en: " ", zh: "" }))),
    element("dl", {}, ...rows(record)),
    element("a", { href: `${checks.about}#limits` }, WORDS.more),
  );
  place();
  panel.scrollIntoView({ block: "nearest" });
  panel.focus({ preventScroll: true });
}

function rows({ kind, code, inputs, values, samples, sources }) {
  const row = (name, lines, tag) =>
    lines.length ? [element("dt", {}, name), element("dd", { lang: "en" }, ...lines.map((line) => element(tag, {}, line)))] : [];
  if (kind === "quoted") return [...row(WORDS.noted, values, "code"), ...row(WORDS.source, sources, "span")];
  const gives = ["number", "amount", "formula"].includes(kind) ? WORDS.value : WORDS.gives;
  return [
    ...row(WORDS.code, code ? [code] : [], "code"),
    ...row(WORDS.inputs, inputs ? [inputs] : [], "code"),
    ...row(values.length < samples ? WORDS.first(values.length, samples) : gives, values, "code"),
    ...row(WORDS.source, sources, "span"),
  ];
}

/** Under the mark, or over it where only that has room. */
function place() {
  Object.assign(panel.style, { left: 0, top: `${scrollY}px` });
  panel.open = true;
  const mark = (chosen.closest("[data-check]") ?? chosen).getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = panel;
  const [over, under] = [mark.top - MARGIN - height, mark.bottom + MARGIN];
  const goesOver = under + height > innerHeight && over > document.querySelector(".md-header").offsetHeight;
  const left = Math.min((mark.left + mark.right - width) / 2, document.documentElement.clientWidth - width - MARGIN);
  Object.assign(panel.style, { left: `${Math.max(left, MARGIN)}px`, top: `${scrollY + (goesOver ? over : under)}px` });
}

function close() {
  if (!chosen) return;
  if (panel.contains(document.activeElement)) chosen.focus({ preventScroll: true });
  chosen.ariaExpanded = "false";
  [chosen, panel.open] = [null, false];
}

addEventListener("resize", () => chosen && place());
addEventListener("click", ({ target }) => target.closest("[data-check], .tick, .evidence") || close());
addEventListener("keydown", ({ key }) => key === "Escape" && close());
// The panel stands at the page's end. Tabbing out of it goes on from its mark.
panel.onkeydown = (event) => {
  const ends = event.shiftKey ? [panel, panel.querySelector("button")] : [panel.lastChild];
  if (event.key !== "Tab" || !ends.includes(event.target)) return;
  if (event.shiftKey) event.preventDefault();
  close();
};
