// The worker behind python.js. All that it loads is served by this site.
const LIBRARIES = ["msgspec", "minijinja", "imagesize", "ruamel"]; // fetched when first imported

const request = fetch.bind(self);
const send = (type, value) => postMessage({ type, value });

/** Report a failure. The page then ends this worker, so the promise need never settle. */
const fail = (kind, cause) => new Promise(() => postMessage({ type: "failure", kind, value: String(cause) }));

const shares = new Map(); // how much of each file in hand has arrived

function advance(url, share) {
  shares.set(url, share);
  send("loading", [...shares.values()].reduce((sum, part) => sum + part) / shares.size);
}

async function download(url) {
  try {
    advance(url, 0);
    const response = await request(url);
    if (!response.ok) throw new Error(`${response.status} ${url}`);
    const length = Number(response.headers.get("Content-Length")) || Infinity; // less, if compressed
    const [reader, chunks] = [response.body.getReader(), []];
    for (let size = 0, read; !(read = await reader.read()).done; ) {
      chunks.push(read.value);
      advance(url, Math.min((size += read.value.length) / length, 0.9));
    }
    advance(url, 1);
    return await new Blob(chunks).arrayBuffer();
  } catch (error) {
    return fail("download", error);
  }
}

/** Pyodide waits for ever if its own files are missing or unusable, so it fetches through this. */
async function fetchForPyodide(url) {
  const bytes = await download(String(url));
  if (!String(url).endsWith(".wasm")) return new Response(bytes);
  if (!WebAssembly.validate(bytes)) return fail("start", url);
  return new Response(bytes, { headers: { "Content-Type": "application/wasm" } });
}

async function startPyodide(folder) {
  advance(folder, 0); // stands for the two modules, whose progress cannot be seen
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => import(folder + name).catch((error) => fail("download", error))),
  );
  advance(folder, 1);
  self.fetch = fetchForPyodide;
  return loadPyodide({ indexURL: folder, createPyodideModule }).finally(() => (self.fetch = request));
}

let pyodide, bridge;
const installed = new Set();

function install(url, bytes) {
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  if (url.endsWith(".whl")) pyodide.unpackArchive(bytes, "wheel", { extractDir });
  else pyodide.FS.writeFile(`${extractDir}/${url.split("/").at(-1)}`, new Uint8Array(bytes));
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
  installed.add(url);
}

/** Python is in the middle of an import and cannot await, so this request blocks. */
function installForImport(folder, name) {
  const url = `${folder}${name}.whl`;
  if (!LIBRARIES.includes(name) || installed.has(url)) return;
  send("loading", 0);
  try {
    const blocking = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
    blocking.open("GET", url, false);
    blocking.send();
    install(url, blocking.response);
    send("loaded");
  } catch (error) {
    fail("download", error);
  }
}

async function load(shared, wheel, needs) {
  const folder = `${shared}python/`;
  const wanted = [`${shared}downloads/${wheel}`, ...["numpy.whl", "bridge.py", ...needs].map((name) => folder + name)];
  const missing = wanted.filter((url) => !installed.has(url));
  if (!missing.length) return;
  shares.clear();
  let contents;
  [pyodide, ...contents] = await Promise.all([pyodide ?? startPyodide(folder), ...missing.map(download)]);
  send("loading", 1);
  missing.forEach((url, k) => install(url, contents[k]));
  if (!bridge) {
    bridge = pyodide.pyimport("bridge");
    bridge.before_each_import((name) => installForImport(folder, name));
    pyodide.pyimport("course_code");
  }
  send("loaded");
}

/** A blocking read costs a millisecond, and a folder has thousands of labels: read those at once. */
async function readAhead(files) {
  const texts = Object.entries(files).filter(([, file]) => file.type.startsWith("text/") && file.size < 1e6);
  // A file that has changed on disk cannot be read. Find that out here, and not inside Python.
  const probes = Object.values(files).filter(({ type }) => type === "application/json").map((file) => file.slice(0, 1));
  const all = new Uint8Array(await new Blob([...texts.map(([, file]) => file), ...probes]).arrayBuffer());
  let end = 0;
  for (const [name, { size }] of texts) {
    const [bytes, { node }] = [all.subarray(end, (end += size)), pyodide.FS.lookupPath(`/files/${name}`)];
    const read = (stream, heap, offset, length, position) => {
      const part = bytes.subarray(position, position + length);
      heap.set(part, offset);
      return part.length;
    };
    node.stream_ops = { ...node.stream_ops, read };
  }
}

async function mounted(files, work) {
  if (!files) return work();
  const { FS } = pyodide;
  FS.mkdirTree("/files");
  FS.mount(FS.filesystems.WORKERFS, { blobs: Object.entries(files).map(([name, data]) => ({ name, data })) }, "/files");
  try {
    await readAhead(files);
    return work();
  } finally {
    FS.unmount("/files");
  }
}

async function answer({ shared, wheel, name, values, needs, files, reports }) {
  await load(shared, wheel, needs).catch((error) => fail("start", error));
  try {
    const report = reports ? (value) => send("progress", value) : undefined;
    const [value, traceback] = await mounted(files, () => bridge.call(name, values, report));
    if (traceback) postMessage({ type: "failure", kind: "raised", value: traceback });
    else send("result", value);
  } catch (error) {
    await fail("crashed", error);
  }
}

let queue = Promise.resolve();
onmessage = ({ data }) => (queue = queue.then(() => answer(data)));
