// Both editions have the same anchors, so the language switch can keep the reader's place.

/** The anchor of what is being read: the address's own while it is in view, or else the section's. */
function place() {
  const top = (target) => target.getBoundingClientRect().top;
  const target = document.querySelector(".md-content :target");
  if (target && top(target) > 0 && top(target) < innerHeight) return target.id;
  const headings = [...document.querySelectorAll(".md-content :is(h2, h3)[id]")];
  return (scrollY > 0 && headings.findLast((heading) => top(heading) < innerHeight / 3)?.id) || "";
}

export function keepPlace(link) {
  for (const event of ["click", "auxclick", "contextmenu"]) link.addEventListener(event, () => (link.hash = place()));
}
