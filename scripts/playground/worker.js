// Runs main.go once, on the jobs of one message, and posts each event that it writes.
// In the built page this file follows Go's wasm_exec.js, which defines Go and fs.
"use strict";

/** @param {MessageEvent<{module: WebAssembly.Module, jobs: Job[]}>} message */
self.onmessage = async ({ data: { module, jobs } }) => {
  let input = new TextEncoder().encode(JSON.stringify(jobs));
  let crash = "";
  fs.read = (_descriptor, buffer, offset, length, _position, done) => {
    const part = input.subarray(0, length);
    buffer.set(part, offset);
    input = input.subarray(part.length);
    done(null, part.length);
  };
  // The program writes an event whole, and Go's runtime writes the cause of a crash to standard error.
  fs.writeSync = (descriptor, buffer) => {
    const text = new TextDecoder().decode(buffer);
    if (descriptor === 1) self.postMessage(JSON.parse(text));
    else crash += text;
    return buffer.length;
  };

  try {
    const go = new Go();
    await go.run(await WebAssembly.instantiate(module, go.importObject));
  } catch (error) {
    crash ||= String(error);
  }
  if (crash) self.postMessage({ error: "The computation stopped: " + crash.split("\n")[0] });
  self.postMessage({ done: true });
};
