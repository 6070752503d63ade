// The reader's edits, kept for as long as the tab is open. Both editions have the same code.
import { shared } from "./page.js";

const path = location.pathname.slice(new URL(shared).pathname.length).replace(/^zh\/|index\.html$/g, "");
const key = ({ number, published }) => JSON.stringify([shared, path, number, published]);

/** A browser may forbid storage. Edits then last as long as the page. */
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

export const savedEdit = (block) => stored((storage) => storage.getItem(key(block)));

export const saveEdit = (block) =>
  stored((storage) => (block.isEdited ? storage.setItem(key(block), block.code) : storage.removeItem(key(block))));
