// The diagnose page: files in, and the command's report out. The files stay in this browser.
import { crop } from "./crops.js";
import { button, element } from "./element.js";
import { framed } from "./frame.js";
import { Options } from "./options.js";
import { inLanguage, shared } from "./page.js";
import { Failure, Python } from "./python.js";
import { Status } from "./status.js";
import { Zone } from "./zone.js";

const WORDS = inLanguage({
  en: {
    waiting: { truth: "Now add the truth.", results: "Now add the results." },
    sample: "Fetching the sample…",
    noSample: "The sample could not be downloaded. Check your connection.",
    cropping: "Cropping the photos…",
    done: "The report is ready.",
    refused: "These files could not be scored.",
    tooLarge: (size, most) => `The truth and the results come to ${size} MB, and this page reads at most ${most} MB.`,
    tooMany: (most) => `This page takes at most ${most.toLocaleString("en")} files. Give only the split that was scored.`,
    command: "The command reads far more, and writes the same report:",
    commandLine: "python -m course_code TRUTH RESULTS --html report.html",
    install: "How to install it",
    changed: (name) => `${name} has changed or moved since you gave it. Give it again.`,
    report: "The report",
    again: "Start again",
    photos: "Add the photos",
    save: "Download the report",
    saveRepaired: "Download the repaired results",
    useRepaired: "Diagnose the repaired results",
  },
  zh: {
    waiting: { truth: "还差真值。", results: "还差检测结果。" },
    sample: "正在下载示例……",
    noSample: "示例没能下载完，请检查网络连接。",
    cropping: "正在裁剪照片……",
    done: "报告已生成。",
    refused: "这些文件无法评测。",
    tooLarge: (size, most) => `真值和结果共 ${size} MB，而本页最多读取 ${most} MB。`,
    tooMany: (most) => `本页最多接收 ${most.toLocaleString("en")} 个文件。请只放入参与评测的那个划分。`,
    command: "命令行能读取大得多的数据，生成的报告相同：",
    commandLine: "python -m course_code TRUTH RESULTS --html report.html --lang zh",
    install: "如何安装",
    changed: (name) => `${name} 在放入之后被改动或移走了，请重新放入。`,
    report: "报告",
    again: "重新开始",
    photos: "添加照片",
    save: "下载报告",
    saveRepaired: "下载修复后的结果",
    useRepaired: "诊断修复后的结果",
  },
});

// The limits are those that the page states.
const stated = (id) => Number(document.getElementById(id).textContent.replaceAll(",", ""));
const [MOST_MEGABYTES, MOST_FILES] = [stated("most-megabytes"), stated("most-files")];
const READ_WHOLE = /\.(jsonl?|txt|xml|ya?ml)$/i; // of a folder's files: not photos, nor weights
const [NEEDS, REPAIRED] = [["diagnosing.py"], "repaired.json"];

const python = new Python();
let work = new AbortController(); // of the latest task
let isSample = false;
const status = new Status({ stop });
const options = new Options(diagnose);
const [refusal, ways, report] = ["refusal", "ways", "report"].map((id) => element("div", { id }));
const zones = [...document.querySelectorAll(".zone")].map((box) => new Zone(box, MOST_FILES, filesChanged));
const [truth, results, images] = zones;
const filled = () => zones.filter((zone) => zone.given);
const mounted = (zone, path) => `${zone.role}/${path}`;

refusal.role = "alert";
document.getElementById("outcome").append(options.element, status.element, refusal, ways, report);
for (const sample of document.querySelectorAll("[data-sample]")) sample.onclick = () => loadSample(sample.dataset.sample);
addEventListener("dragover", (event) => { // a near miss must not open the file in place of this page
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  event.dataTransfer.dropEffect = "none";
});
for (const zone of zones) zone.catchUp();

function filesChanged(zone) {
  if (isSample) for (const other of zones) if (other !== zone) other.hold([]); // never mixed with the reader's
  isSample = false;
  if (zone !== images) options.reset();
  diagnose();
}

function stop() {
  work.abort();
  status.failed(new Failure("stopped"));
  if (!report.firstChild && truth.given && results.given) ways.replaceChildren(button("way", WORDS.again, diagnose));
}

/** End what is under way, and remove all that was said about earlier files. */
function clear() {
  work.abort();
  if (ways.contains(document.activeElement)) status.element.focus({ preventScroll: true });
  for (const part of [refusal, ways, report]) part.replaceChildren();
  status.say("");
}

/** Run one task, under the status line. Its `signal` says when it has been stopped or overtaken. */
async function attempt(task) {
  work.abort();
  const { signal } = (work = new AbortController());
  status.working();
  status.element.scrollIntoView({ block: "nearest" });
  try {
    await task(signal);
  } catch (failure) {
    const changed = failure.kind === "crashed" || failure.kind === "raised" ? await firstUnreadable() : null;
    if (signal.aborted) return;
    if (changed) return refuse(WORDS.changed(changed));
    status.failed(failure, () => attempt(task));
    refusal.replaceChildren(failure.kind === "raised" ? element("pre", {}, failure.detail) : "");
  }
}

/** A browser refuses to read a file that has changed on disk since it was given. */
async function firstUnreadable() {
  for (const [path, file] of filled().flatMap(({ given }) => [...given.files])) {
    if (!(await file.slice(0, 1).arrayBuffer().catch(() => null))) return path;
  }
}

function refuse(message, ...more) {
  clear();
  status.say(WORDS.refused);
  refusal.append(element("p", {}, message), ...more);
  refusal.scrollIntoView({ block: "nearest" });
}

function excess() {
  if (filled().reduce((count, { given }) => count + given.files.size, 0) > MOST_FILES) return WORDS.tooMany(MOST_FILES);
  const read = ({ given }) => [...(given?.files ?? [])].filter(([path]) => path === given.name || READ_WHOLE.test(path));
  const megabytes = [truth, results].flatMap(read).reduce((sum, [, file]) => sum + file.size, 0) / 1e6;
  return megabytes > MOST_MEGABYTES && WORDS.tooLarge(Math.ceil(megabytes).toLocaleString("en"), MOST_MEGABYTES);
}

function diagnose() {
  clear();
  const [tooMuch, lacking] = [excess(), [truth, results].find((zone) => !zone.given)];
  if (tooMuch) {
    const command = element("code", {}, WORDS.commandLine);
    const install = element("a", { href: "../install/" }, WORDS.install);
    refuse(tooMuch, element("p", {}, WORDS.command), element("p", {}, command), element("p", {}, install));
  } else if (!lacking) {
    if (options.request) attempt(makeReport);
  } else if (filled().length) {
    status.say(WORDS.waiting[lacking.role]);
    python.call("diagnosing.prepare", [], { needs: NEEDS }).catch(() => {}); // the report's own call will say why
  }
}

const allFiles = () => Object.fromEntries(filled().flatMap((zone) => [...zone.given.files].map(([path, file]) => [mounted(zone, path), file])));

/** Python is ended, and must load again, only if it is stopped in the middle of an answer. */
async function ask(signal, outputs, undrawable = []) {
  const paths = Object.fromEntries(filled().map((zone) => [zone.role, `/files/${mounted(zone, zone.given.name)}`]));
  const request = { ...options.request, ...outputs, language: document.documentElement.lang, site: shared };
  const onProgress = ([step, share]) => status.working(`${step}${inLanguage({ en: "…", zh: "……" })}`, share);
  signal.onabort = () => python.stop();
  try {
    return await python.call("diagnosing.report", [paths, request, undrawable], { needs: NEEDS, files: allFiles(), status, onProgress });
  } finally {
    signal.onabort = null;
  }
}

/** Photos that the browser cannot decode are named to Python, for a report that counts them. */
async function makeReport(signal, undrawable = []) {
  const answer = await ask(signal, { html: true }, undrawable);
  if (answer.refusal) return refuse(answer.refusal), offer(answer.ways);
  let [html, files, failed] = [answer.html, allFiles(), []];
  for (const cut of answer.cuts) {
    status.working(WORDS.cropping);
    const picture = await crop(files[cut.path.slice("/files/".length)], cut);
    signal.throwIfAborted();
    if (picture) html = html.replace(`href="${cut.token}"`, `href="${picture}"`);
    else failed.push(cut.path);
  }
  if (failed.length) return makeReport(signal, [...undrawable, ...failed]);
  refusal.replaceChildren();
  ways.replaceChildren(button("way", WORDS.save, () => save(new File([html], "report.html", { type: "text/html" }))));
  report.replaceChildren(framed(html, WORDS.report));
  status.say(WORDS.done);
  offer(answer.ways);
}

/** Add the buttons for the `ways` of an answer, and bring it into view. */
function offer(named) {
  for (const [name, value] of named) {
    if (name === "images") ways.append(button("way", WORDS.photos, () => images.folderInput.click()));
    else if (name !== "repaired") ways.append(...options.buttons(name, value));
    else ways.append(button("way", WORDS.saveRepaired, () => repair(save)), button("way", WORDS.useRepaired, () => repair(useRepaired)));
  }
  if (!options.element.contains(document.activeElement)) status.element.scrollIntoView({ block: "start" });
}

function repair(use) {
  attempt(async (signal) => {
    const answer = await ask(signal, { repair: true });
    if (answer.refusal) return refuse(answer.refusal);
    status.say(WORDS.done);
    use(new File([answer.repaired], REPAIRED, { type: "application/json" }));
  });
}

function useRepaired(file) {
  results.hold([[file.name, file]]);
  options.resetForRepaired();
  diagnose();
}

function save(file) {
  const href = URL.createObjectURL(file);
  element("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function loadSample(name) {
  clear();
  attempt(async (signal) => {
    status.working(WORDS.sample);
    const fetched = fetch(`${shared}diagnose/samples.json`, { signal }).then((response) => response.json());
    const samples = await fetched.catch(() => Promise.reject(new Error(WORDS.noSample)));
    const pair = (path, content) => [path, new File([content], path)];
    const bytes = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    truth.hold([pair("shapes.json", samples.truth)]);
    results.hold([pair(`${name}.json`, samples.results[name])]);
    images.hold(Object.entries(samples.photos).map(([photo, png]) => pair(`scenes/${photo}`, bytes(png))));
    isSample = true;
    options.reset();
    diagnose();
  });
}
