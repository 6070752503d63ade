// Finds sections for a query. Pagefind scores each word, and a section need not have them all.
// site_tools/publish/search.py writes the index, and the rules that cut text into words.
const PREVIEW = 170; // columns; only a first sentence may be longer, so that no formula is cut

/** Load the index in the folder `base`, and return the function that searches it. */
export async function openIndex(base, attempt) {
  const [pagefind, { rewrites, word, sections }] = await Promise.all([
    import(`${base}pagefind.js?${attempt}`), // a browser never asks twice for a module that failed
    fetch(`${base}sections.json`).then((response) => response.json()),
  ]);
  await pagefind.options({ basePath: base, ranking: { pageLength: 0.4, termSimilarity: 3 } });
  await pagefind.init();

  function words(text) {
    const plain = rewrites.reduce((so, [from, to]) => so.replace(new RegExp(from, "g"), to), text.normalize("NFKC").toLowerCase());
    return [...new Set([...plain.matchAll(new RegExp(word, "g"))].map((match) => match[1]))];
  }
  for (const section of Object.values(sections)) section.keys = [section.title, ...section.names].map((name) => `${words(name)}`);
  const vocabulary = words(Object.values(sections).flatMap((each) => [each.title, ...each.names, ...each.paragraphs]).join(" "));

  return async (query, limit) => {
    const asked = words(query);
    // For a word that it lacks, Pagefind would offer any word that begins it: "ap" for "apple".
    const terms = asked.filter((term) => vocabulary.some((known) => known.startsWith(stem(term)))).slice(0, 24);
    const hits = new Map();
    const answers = await Promise.all(terms.map((term) => pagefind.search(inAscii(term))));
    for (const [at, { results }] of answers.entries()) {
      // Pagefind takes a part of its index that did not arrive for an empty one.
      if (!results.length && vocabulary.includes(terms[at])) throw new Error(`no index for ${terms[at]}`);
      for (const { id, score } of results) hits.set(id, [...(hits.get(id) ?? []), score]);
    }
    const found = [...hits].map(([id, scores]) => {
      const section = sections[id];
      const score = scores.reduce((a, b) => a + b) * Math.sqrt(scores.length);
      // The chapter on a topic comes before its functions, unless one is asked for by name.
      const named = section.keys.includes(`${asked}`);
      return { ...section, score: score * (named ? 2 : 1) * (section.url.startsWith("reference/") ? 0.45 : 1) };
    });
    const patterns = terms.map(highlight);
    const pattern = new RegExp(`((?:${patterns.join("|")})+)`, "i");
    return varied(found).slice(0, limit).map((section) => ({ ...section, pattern, preview: preview(section.paragraphs, patterns.map((each) => new RegExp(each, "i"))) }));
  };
}

const inAscii = (term) => term.replace(/[^ -~]/g, (character) => `u${character.charCodeAt()}`);
const ranked = (hits) => hits.sort((a, b) => b.score - a.score);

/** Enough of a word to stand for its other forms. */
const stem = (term) => (/^[a-z]{5,}$/.test(term) ? term.slice(0, Math.max(4, term.length - 4)) : term.replace(/(?<=..)s$/, ""));

/** Each further section of a page counts for less, so that one page does not fill the list. */
function varied(found) {
  const seen = {};
  return ranked(ranked(found).map((hit) => ({ ...hit, score: hit.score / (seen[hit.page] = (seen[hit.page] ?? 0) + 1) })));
}

/** The pattern that finds a term in the text as readers see it. */
function highlight(term) {
  if (!/^[a-z0-9]/.test(term)) return term[1] ? `${term[0]}(?=${term[1]})|(?<=${term[0]})${term[1]}` : term; // pairs overlap
  const [, sign, rest] = term.match(/^(minus(?=.)|plus(?=.))?(.*)/);
  return `${{ minus: "[-−]", plus: "\\+" }[sign] ?? "\\b"}${stem(rest).replace(/(?<=\d)p(?=\d)/g, "\\.")}[a-z0-9]*`;
}

/** Whole sentences, from the one that has the most of the query. */
function preview(paragraphs, patterns) {
  const starts = paragraphs.flatMap((paragraph) =>
    paragraph.split(/(?<=[.?] (?=[A-Z])|[。？])/).map((sentence, at, all) => ({
      score: patterns.filter((pattern) => pattern.test(sentence)).length,
      sentences: all.slice(at),
    })));
  const [first = "", ...more] = ranked(starts)[0]?.sentences ?? [];
  const width = (text) => text.replace(/[\u3000-\u9fff]/g, "  ").length;
  let text = first;
  while (more.length && width(text + more[0]) <= PREVIEW) text += more.shift();
  return text;
}
