/** Make an element. Strings among the children become text, never markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A button that changes the layout: a double click's second click was not meant for it. */
export function button(className, label, press) {
  return element("button", { type: "button", className, onclick: ({ detail }) => detail > 1 || press() }, label);
}
