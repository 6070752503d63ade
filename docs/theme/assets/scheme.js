// Keeps figures in the page's colour scheme. WebKit gives an image the system's scheme, whatever
// the page's, so where the two differ each figure is told by its address: `cups.svg#dark`.
const system = matchMedia("(prefers-color-scheme: dark)");
let isPrinting = false;

function mark(fragment) {
  for (const image of document.querySelectorAll(".figure img")) {
    const address = image.getAttribute("src").split("#")[0] + fragment;
    if (address !== image.getAttribute("src")) image.src = address;
  }
}

function follow() {
  const isDark = !isPrinting && document.body.dataset.mdColorScheme === "slate";
  mark(isDark === system.matches ? "" : isDark ? "#dark" : "#light");
}

export function followScheme() {
  new MutationObserver(follow).observe(document.body, { subtree: true, attributeFilter: ["data-md-color-scheme", "src"] });
  system.addEventListener("change", follow);
  for (const event of ["beforeprint", "afterprint"]) {
    addEventListener(event, () => {
      isPrinting = event === "beforeprint";
      follow();
    });
  }
  follow();
}
