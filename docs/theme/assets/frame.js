// Shows a report as if it were part of the page: as tall as its text, and in the page's theme.
import { element } from "./element.js";

let followTheme = () => {};
new MutationObserver(() => followTheme()).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });

/** The frame runs no script. It shares the page's origin only so that the page can fit it. */
export function framed(html, title) {
  const sandbox = "allow-same-origin allow-popups allow-popups-to-escape-sandbox";
  const frame = element("iframe", { title, sandbox, srcdoc: html });
  frame.onload = () => {
    const { documentElement: root, body, styleSheets } = frame.contentDocument;
    root.style.overflowY = "hidden";
    body.style.cssText = "margin: 0; padding-inline: 0";
    new ResizeObserver(() => (frame.style.height = `${root.offsetHeight + 1}px`)).observe(root);

    const dark = [...styleSheets[0].cssRules].find((rule) => rule.media?.mediaText.includes("dark"));
    followTheme = () => {
      root.style.colorScheme = getComputedStyle(document.body).colorScheme;
      dark.media.mediaText = root.style.colorScheme === "dark" ? "screen" : "not all";
    };
    followTheme();
  };
  return frame;
}
