// What the modules need to know about the page that they are in.
const book = JSON.parse(document.getElementById("book").textContent);

/** The address of the files that both editions share, and the name of the book's wheel. */
export const shared = new URL(book.shared, location.href).href;
export const wheel = book.wheel;

/** Choose from `{ en, zh }` by the page's language. */
export const inLanguage = (editions) => editions[document.documentElement.lang];
