// The search dialog. The index, and the code that reads it, are fetched when it first opens.
import { element } from "./element.js";
import { inLanguage } from "./page.js";

const WORDS = inLanguage({
  en: {
    search: "Search", close: "Close", loading: "Searching…", none: "Nothing found. Try another word.",
    failed: "The search index could not be loaded. Check your connection, then press Enter.",
    found: (count) => `Sections shown: ${count}`,
  },
  zh: {
    search: "搜索", close: "关闭", loading: "正在搜索……", none: "没有找到，换个词试试。",
    failed: "搜索索引没能加载。请检查网络，再按回车重试。",
    found: (count) => `显示 ${count} 个小节`,
  },
});
const ROOT = new URL("..", import.meta.url); // of this edition
const SHOWN = 10;

const field = element("input", { type: "search", ariaLabel: WORDS.search, placeholder: WORDS.search, autocapitalize: "off", spellcheck: false, enterKeyHint: "search" });
const close = element("button", { type: "button", onclick: () => dialog.close() }, WORDS.close);
const status = element("p", { role: "status" });
const list = element("ol");
const dialog = element("dialog", { className: "search", ariaLabel: WORDS.search }, element("div", { role: "search" }, field, close), status, list);
let index = null;
let attempts = 0;
let searching = Promise.resolve();

function load() {
  const attempt = attempts;
  return (index ??= import(`./finder.js?${attempt}`).then(({ openIndex }) => openIndex(`${ROOT}search/`, attempt)));
}

function forget() {
  index = null;
  attempts += 1;
}

function open() {
  if (!dialog.isConnected) document.body.append(dialog);
  if (!dialog.open) dialog.showModal();
  field.focus();
  field.select();
  load().catch(forget);
}

async function search() {
  const query = field.value;
  let hits = [];
  let message = "";
  if (query.trim()) {
    list.ariaBusy = true;
    if (!list.firstChild) status.textContent = WORDS.loading;
    try {
      hits = await (await load())(query, SHOWN);
      message = hits.length ? WORDS.found(hits.length) : WORDS.none;
    } catch {
      forget();
      message = WORDS.failed;
    }
  }
  if (query !== field.value) return; // a later search has the last word
  list.replaceChildren(...hits.map(result));
  list.ariaBusy = false;
  status.textContent = message;
}

function result({ url, page, title, preview, pattern }) {
  const link = element("a", { href: new URL(url, ROOT), onclick: () => dialog.close() },
    element("strong", {}, ...marked(title, pattern)),
    title === page ? "" : element("small", {}, page),
    element("span", {}, ...marked(preview, pattern)));
  return element("li", {}, link);
}

function marked(text, pattern) {
  return text.split(pattern).map((part, at) => (at % 2 ? element("mark", {}, part) : part));
}

// `input` also comes when a word is picked from an input method, with no key pressed.
field.addEventListener("input", () => (searching = search()));
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close()); // the backdrop
dialog.addEventListener("keydown", async (event) => {
  event.stopPropagation(); // the theme turns the page on some letters
  if (event.isComposing || event.keyCode === 229) return; // the key belongs to the input method
  const stops = [field, ...list.querySelectorAll("a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step || event.key === "Escape") event.preventDefault();
  if (step) stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
  if (event.key === "Escape") dialog.close(); // at once: a search field would only clear itself
  if (event.key === "Enter" && event.target === field) {
    event.preventDefault();
    await (index ? searching : search());
    list.querySelector("a")?.click();
  }
});

addEventListener("keydown", (event) => {
  const isTyping = event.target.closest?.("textarea, select, [contenteditable], input:read-write");
  if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  open();
});
document.querySelector(".open-search").addEventListener("click", open);
