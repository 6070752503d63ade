// The "Show the checks" switch. What it shows, in evidence.js, is fetched when it is first pressed.
import { element } from "./element.js";
import { inLanguage } from "./page.js";

const WORDS = inLanguage({
  en: { show: "Show the checks", failed: "The checks could not be loaded. Check your connection, and reload the page." },
  zh: { show: "显示检查", failed: "检查记录没能加载，请确认网络连接，然后刷新页面。" },
});

/** Take a node out and join the text around it. Returns where it was, as a text and an offset. */
function mend(seam) {
  if (!(seam.previousSibling instanceof Text)) seam.before("");
  const { previousSibling: before, nextSibling: after } = seam;
  const offset = before.length;
  if (after instanceof Text) {
    before.appendData(after.data);
    after.remove();
  }
  seam.remove();
  return [before, offset];
}

/** Some screen readers stop at each element in a sentence, so a mark exists only while it is shown. */
function dissolveMarks() {
  return [...document.querySelectorAll("[data-check]")].map((mark) => {
    const head = new Comment();
    mark.before(head, ...mark.childNodes);
    return { index: mark.dataset.check, start: mend(head), end: mend(mark) };
  });
}

function restoreMarks(places) {
  const range = new Range();
  // From the last, so that cutting a text leaves the earlier offsets in it right.
  return places.toReversed().filter(({ start }) => start[0].isConnected).map(({ index, start, end }) => {
    const mark = element("span");
    mark.dataset.check = index;
    range.setStart(...start);
    range.setEnd(...end);
    range.surroundContents(mark);
    return mark;
  });
}

let places = dissolveMarks();
let evidence, hide;
const toggle = element("button", { type: "button", role: "switch", ariaChecked: "false" }, WORDS.show);
const hint = element("span", { role: "status" });
const isOn = () => toggle.ariaChecked === "true";

toggle.onclick = async () => {
  toggle.ariaChecked = String(!isOn());
  try {
    evidence ??= import("./evidence.js").then((module) => module.load());
    const show = await evidence;
    if (isOn() && !hide) hide = show(restoreMarks(places), hint);
  } catch {
    [evidence, toggle.ariaChecked] = [null, "false"];
    hint.textContent = WORDS.failed;
  }
  if (!isOn() && hide) {
    hide();
    [hide, places] = [null, dissolveMarks()];
  }
};
document.querySelector(".md-content__inner").prepend(element("div", { className: "checks-bar" }, toggle, hint));
