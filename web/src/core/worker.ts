// A worker: one copy of the core, which answers requests in turn.

import { initSync, Workbench } from "../../generated/core.js";

type ToWorker = WebAssembly.Module | string;
export type FromWorker = { reply: string; memory: number } | { crash: string };

let core: { bench: Workbench; memory: WebAssembly.Memory } | undefined;
let panic: string | undefined;

Object.assign(self, {
  onPanic: (message: string): void => {
    panic = message;
  },
});

function answer(message: FromWorker): void {
  self.postMessage(message);
}

self.onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  try {
    if (typeof data !== "string") {
      const { memory } = initSync({ module: data });
      core = { bench: new Workbench(), memory };
    } else if (core) {
      answer({ reply: core.bench.call(data), memory: core.memory.buffer.byteLength });
    }
  } catch (cause) {
    answer({ crash: panic ?? String(cause) });
  }
};
