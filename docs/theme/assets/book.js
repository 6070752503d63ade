// Wires up the page. It works without any of this: code is text, and figures are stills.
import { keepPlace } from "./language.js";
import { addMoveButton } from "./movable.js";
import { addBars } from "./run.js";
import { followScheme } from "./scheme.js";
import { addStepper } from "./stepper.js";

document.querySelectorAll("[data-steps]").forEach(addStepper);
document.querySelectorAll("[data-live]").forEach(addMoveButton);
addBars(document.querySelectorAll(".md-content .highlight"));
followScheme();
keepPlace(document.querySelector("a.language"));

for (const code of document.querySelectorAll(".highlight code")) {
  const lines = code.matches(".runnable code:not(:has(.gp))") ? code.textContent.split("\n") : [...code.querySelectorAll(".go")].map((line) => line.textContent);
  const widths = lines.map((line) => line.replace(/[\u3000-\uffef]/g, "..").length);
  code.style.setProperty("--columns", Math.max(1, ...widths)); // a Chinese character takes two
}

document$.subscribe(() => { // by now the theme has added its copy buttons and wrapped the tables
  for (const bar of document.querySelectorAll(".run-bar")) {
    const copy = bar.parentNode.querySelector(".md-code__nav");
    if (copy) bar.append(copy); // clear of the code
  }
  for (const scroller of document.querySelectorAll(".md-typeset__scrollwrap")) scroller.tabIndex = 0;
});

// Past the first view all figures load, since paper cannot scroll and a connection may not last.
const loadFigures = () => document.querySelectorAll("img[loading]").forEach((image) => (image.loading = "eager"));
for (const event of ["scroll", "beforeprint"]) addEventListener(event, loadFigures, { once: true });
