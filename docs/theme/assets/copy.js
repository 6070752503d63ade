// Keeps each block's copy text in step with the reader's edits.
// As published, `data-copy` holds the earlier statements that the block needs, in its first
// `data-setup` lines, and then the block, made to print what the page shows.
import { inLanguage } from "./page.js";

const EARLIER = inLanguage({ en: "# From earlier on the page", zh: "# 本页前面的代码" });
const TOKEN = /#.*|("""|''')[^]*?\1|(["'])(?:\\[^]|(?!\2).)*\2|[=!<>]=|\\\n|\w+|[^]/g;
const KEYWORD = /^(@|(assert|class|def|del|elif|else|except|finally|for|from|if|import|pass|print|raise|try|while|with)\b)/;
const published = new WeakMap();

/** `blocks` holds `{ wrapper, code }` for each runnable block, in the page's order. */
export function followEdits(blocks) {
  const above = [];
  for (const block of blocks) {
    const { dataset } = block.wrapper;
    if (!published.has(block.wrapper)) published.set(block.wrapper, dataset.copy);
    dataset.copy = program(block, "alone" in dataset ? [] : above);
    if (!("alone" in dataset)) above.push(block);
  }
}

function program(block, above) {
  const { wrapper, code } = block;
  const isEdited = (each) => each.code !== each.wrapper.dataset.code;
  if (![...above, block].some(isEdited)) return published.get(wrapper);

  const earlier = above.map((each) => each.code).join("\n");
  const [known, defined] = [names(wrapper.dataset.code), names(earlier)];
  const needsMore = above.some(isEdited) || [...names(code)].some((name) => defined.has(name) && !known.has(name));
  const setup = needsMore
    ? [EARLIER, "import io, sys", "shown, sys.stdout = sys.stdout, io.StringIO()",
       ...statements(earlier).map(ended), "sys.stdout = shown", ""]
    : published.get(wrapper).split("\n").slice(0, wrapper.dataset.setup ?? 0);
  return [...setup, ...printing(statements(code))].join("\n");
}

function names(code) {
  return new Set(code.match(/(?<![\w.])[A-Za-z_]\w*/g));
}

/** Cut Python into top-level statements, with no blank lines. `bare` is the text outside brackets. */
function statements(code) {
  const lines = [{ text: "", bare: [] }];
  let depth = 0;
  for (const token of code.match(TOKEN) ?? []) {
    depth += "([{".includes(token) - ")]}".includes(token);
    if (token === "\n" && depth <= 0) lines.push({ text: "", bare: [] });
    else lines.at(-1).text += token;
    if (depth <= 0 && token !== "\n") lines.at(-1).bare.push(token);
  }
  const found = [];
  for (const line of lines.filter(({ text }) => text.trim())) {
    const continues = /^(\s|(elif|else|except|finally)\b)/.test(line.text) || /^@.*$/.test(found.at(-1)?.text);
    if (continues && found.length) found.at(-1).text += `\n${line.text}`;
    else found.push(line);
  }
  return found;
}

/** Python's prompt wants a blank line after an indented suite. */
function ended({ text, bare }) {
  return text + (text.startsWith("@") || bare.includes(":") ? "\n" : "");
}

/** A file shows no values by itself, so bare expressions go through a function that does. */
function printing(found) {
  const comment = ({ bare }) => bare.find((token) => token.startsWith("#")) ?? "";
  const isValue = (each) =>
    !KEYWORD.test(each.text) && each.text !== comment(each) && !each.bare.some((token) => "=:;".includes(token));
  const show = (each) => {
    const value = each.text.slice(0, each.text.length - comment(each).length).trimEnd();
    return `show(${each.bare.includes(",") ? `(${value})` : value})  ${comment(each)}`.trimEnd();
  };
  const helper = found.some(isValue) ? ["def show(value):\n    if value is not None:\n        print(repr(value))\n"] : [];
  return [...helper, ...found.map((each) => (isValue(each) ? show(each) : ended(each)))];
}
