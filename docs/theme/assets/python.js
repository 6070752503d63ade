// Python for any feature of a page: Pyodide, NumPy and course_code, in a worker.
//
//   const python = new Python();          // costs nothing until the first call
//   const status = new Status(python);    // status.js: progress, Stop, a failure and Try again
//   const value = await python.call("course_code.iou", [truth, detection], { status });
//
// `call(name, values, options)` runs the function with that dotted name. Values and the result
// are plain: null, numbers, strings, arrays, objects, and Uint8Array for bytes. A named tuple comes
// back as an object, and NumPy's values as arrays and numbers. The options are all optional:
//
//   needs       Modules of site_tools/browser, each fetched once: "blocks.py" gives "blocks.run".
//               The wheels of further libraries, such as msgspec, come by themselves on import.
//   files       { "labels/a.txt": File }, readable under /files during the call, and not copied.
//   onProgress  The function gets the keyword `progress`; each `progress(value)` arrives here.
//   status      Is told how far loading has come.
//
// Calls are answered in order, and modules keep their state between them. During a drag, send the
// newest position when the last call has answered. Each `new Python()` is an interpreter of its
// own, so figures can share one that the reader's code never touches.
//
// A call that fails rejects with a Failure. `stop()` ends all calls, and so does any failure but
// "raised". The next call then starts afresh.
import { inLanguage, shared, wheel } from "./page.js";

const PATIENCE = { download: 45_000, start: 240_000 }; // milliseconds of silence that count as failure

const MESSAGES = inLanguage({
  en: {
    download: "Python could not be downloaded. Check your connection.",
    start: "Python could not start in this browser. It may be too old, or short of memory.",
    crashed: "Python crashed. It may have run out of memory.",
    raised: "Python raised an error.",
    stopped: "Stopped.",
  },
  zh: {
    download: "Python 没能下载完，请检查网络连接。",
    start: "Python 无法在这个浏览器里启动，可能是版本太旧或内存不足。",
    crashed: "Python 崩溃了，可能是内存不足。",
    raised: "Python 抛出了异常。",
    stopped: "已停止。",
  },
});

/** `kind` is a key of MESSAGES, `message` is for the reader, and `detail` is a traceback or cause. */
export class Failure extends Error {
  constructor(kind, detail = "") {
    super(MESSAGES[kind]);
    Object.assign(this, { kind, detail });
  }
}

export class Python {
  #worker = null;
  #calls = []; // unanswered, oldest first
  #watchdog;

  call(name, values = [], { needs = [], files, onProgress, status } = {}) {
    return new Promise((resolve, reject) => {
      if (!this.#worker) this.#start();
      const reports = Boolean(onProgress);
      this.#worker.postMessage({ shared, wheel, name, values, needs, files, reports });
      this.#calls.push({ resolve, reject, onProgress, status });
      if (this.#watchdog) status?.loading(0);
    });
  }

  stop() {
    this.#end(new Failure("stopped"));
  }

  #start() {
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    // An error with no message means that the script itself did not arrive.
    this.#worker.onerror = ({ message }) => this.#end(new Failure(message ? "crashed" : "download", message));
    this.#watch("download");
  }

  #receive({ type, value, kind }) {
    if (type === "loading" || type === "loaded") {
      this.#watch(type === "loaded" ? null : value < 1 ? "download" : "start");
      for (const { status } of this.#calls) type === "loading" ? status?.loading(value) : status?.working();
    } else if (type === "progress") this.#calls[0].onProgress(value);
    else if (type === "result") this.#calls.shift().resolve(value);
    else if (kind === "raised") this.#calls.shift().reject(new Failure(kind, value));
    else this.#end(new Failure(kind, value));
  }

  /** A connection that goes quiet gives no error, so silence is timed. */
  #watch(stage) {
    clearTimeout(this.#watchdog);
    this.#watchdog = stage && setTimeout(() => this.#end(new Failure(stage)), PATIENCE[stage]);
  }

  #end(failure) {
    this.#watch(null);
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = null;
    for (const call of this.#calls.splice(0)) call.reject(failure);
  }
}
