// Steps through a figure's frames. Python drew them all; this only chooses which one shows.
import { element } from "./element.js";
import { inLanguage } from "./page.js";

const WORDS = inLanguage({
  en: { step: "Step", previous: "Previous step", next: "Next step" },
  zh: { step: "步骤", previous: "上一步", next: "下一步" },
});

export function addStepper(figure) {
  const steps = JSON.parse(figure.dataset.steps); // [file, caption] for each frame
  const image = figure.querySelector("img");
  const slider = element("input", { type: "range", min: 1, max: steps.length, value: 1, autocomplete: "off", ariaLabel: WORDS.step });
  const count = element("output");
  const arrow = (sign, label, by) =>
    element("button", { type: "button", ariaLabel: label, onclick: () => show(slider.valueAsNumber + by) }, sign);
  const [previous, next] = [arrow("←", WORDS.previous, -1), arrow("→", WORDS.next, 1)];
  const place = (at) => `${at} / ${steps.length}`;

  function show(step) {
    slider.value = step; // the slider keeps it in range
    const at = slider.valueAsNumber;
    [image.src, slider.ariaValueText] = steps[at - 1];
    count.value = place(at);
    previous.ariaDisabled = at === 1;
    next.ariaDisabled = at === steps.length;
  }

  // Paper gets every frame. They load with the figure, so that stepping needs no network.
  const frames = steps.map(([src, alt], k) =>
    element("span", {}, element("img", { loading: "lazy", src, alt }), place(k + 1)),
  );
  image.addEventListener("load", () => frames.forEach((frame) => (frame.firstChild.loading = "eager")), { once: true });
  const controls = element("span", { className: "steps" }, previous, slider, next, count);
  slider.addEventListener("input", () => show(slider.valueAsNumber));

  // Keep the whole frame in view, but never move a control from under a finger that is on it.
  const reveal = () => figure.scrollIntoView({ block: "nearest" });
  controls.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && reveal());
  slider.addEventListener("change", reveal);

  figure.append(controls, element("span", { className: "frames" }, ...frames));
  show(1);
}
