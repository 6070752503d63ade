// The button under a live figure. All the rest, in live/, is fetched when it is first pressed.
import { button, element } from "./element.js";
import { inLanguage } from "./page.js";

const WORDS = inLanguage({
  en: { move: "Move the boxes", failed: "This could not be downloaded. Check your connection, and reload the page." },
  zh: { move: "动手拖一拖", failed: "没能下载完，请检查网络连接，然后刷新页面。" },
});

export function addMoveButton(place) {
  const failure = element("span", { role: "alert" });
  const start = button("move", WORDS.move, () =>
    import("./live/figure.js").then(({ open }) => open(place, start), () => (failure.textContent = WORDS.failed)),
  );
  place.append(element("span", { className: "live-bar" }, start, failure));
}
