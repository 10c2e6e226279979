// Runs the playground's jobs in a worker, one request at a time.
/* exported compute, cancel, fromBase64 */
"use strict";

/** @param {string} text */
function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

// The module comes as a script, because a page that is opened from a folder may neither fetch
// a file nor start a worker from one.
async function loadModule() {
  await new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = "module.js";
    script.onload = resolve;
    script.onerror = () => reject(new Error("module.js could not be loaded"));
    document.head.append(script);
  });
  const wasm = new Blob([fromBase64(playgroundModule.wasm)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return {
    module: await WebAssembly.compile(await new Response(wasm).arrayBuffer()),
    script: URL.createObjectURL(new Blob([fromBase64(playgroundModule.worker)], { type: "text/javascript" })),
  };
}

/** @type {ReturnType<typeof loadModule> | undefined} */
let loading;
let running = new AbortController();

/** Ends the request in progress, if there is one. No more of its events are reported. */
function cancel() {
  running.abort();
}

/**
 * Cancels the last request and starts another. Go cannot be interrupted in a worker, so each request has its own.
 * @param {Job[]} jobs
 * @param {(event: WorkerEvent) => void} report is told of each event, the last of which has `done`
 */
async function compute(jobs, report) {
  cancel();
  const { signal } = (running = new AbortController());
  /** @param {unknown} cause */
  const fail = cause => signal.aborted || report({ error: `The playground could not start: ${cause}`, done: true });
  try {
    const { module, script } = await (loading ??= loadModule());
    if (signal.aborted) return;
    const worker = new Worker(script);
    signal.addEventListener("abort", () => worker.terminate());
    worker.addEventListener("message", ({ data }) => report(data), { signal });
    worker.addEventListener("error", ({ message }) => fail(message));
    worker.postMessage({ module, jobs });
  } catch (error) {
    loading = undefined; // The next request tries again.
    fail(error);
  }
}
