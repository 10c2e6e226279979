// The types that the playground's scripts share. Those of jobs and events mirror main.go.

type Flags = Record<string, string | number | boolean | string[] | number[] | undefined>;
type Job = { command: string; flags: Flags };
type Note = { level: string; text: string };
type Answer = { request: Flags; notes: Note[] | null; csv: string; svg: string };
type WorkerEvent = { progress?: number; answer?: Answer; error?: string; file?: { format: string; data: string }; done?: boolean };

/** From module.js, in base64: the worker's script, and the gzipped WebAssembly. */
declare const playgroundModule: { worker: string; wasm: string };

/** From Go's wasm_exec.js. */
declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}
declare const fs: {
  read(descriptor: number, buffer: Uint8Array, offset: number, length: number, position: null, done: (error: null, n: number) => void): void;
  writeSync(descriptor: number, buffer: Uint8Array): number;
};
