// Calls on one worker, which is replaced when it fails, sticks or has grown.

import type { Problem, Replies, Request } from "../../generated/types.ts";
import { unpacked } from "./bytes.ts";
import type { FromWorker } from "./worker.ts";
import CoreWorker from "./worker.ts?worker&inline";

export type Call = Request["call"];
export type Arguments<C extends Call> = Omit<Extract<Request, { call: C }>, "call">;

/** The core will not do it, and says why. */
export class Refusal extends Error {
  constructor(readonly problems: Problem[]) {
    super(problems.map((problem) => [problem.message, ...problem.help].join(": ")).join("\n"));
  }
}

/** Its reply is no longer wanted. */
export class Abandoned extends Error {}

class Crash extends Error {
  constructor(cause: string) {
    super(`The engine failed, perhaps for lack of memory, and was replaced. Your study is safe. (${cause})`);
  }
}

/** WebAssembly's memory never shrinks. */
const MOST_MEMORY = 300 << 20;

let core: WebAssembly.Module;

export async function compileCore(): Promise<void> {
  core = await WebAssembly.compile(await unpacked("core").arrayBuffer());
}

type Waiter = { resolve: (reply: string) => void; reject: (cause: Error) => void };

export class Engine {
  private worker: Worker | undefined;
  private waiters: Waiter[] = [];
  private last: Promise<unknown> = Promise.resolve();
  private memory = 0;

  async call<C extends Call>(call: C, values: Arguments<C>): Promise<Replies[C]> {
    const text = new Promise<string>((resolve, reject) => this.waiters.push({ resolve, reject }));
    this.last = text.catch(() => {});
    this.start().postMessage(JSON.stringify({ call, ...values }, wellFormed));
    const reply: { Ok: Replies[C] } | { Err: Problem[] } = JSON.parse(await text);
    if ("Err" in reply) throw new Refusal(reply.Err);
    return reply.Ok;
  }

  /** Waits for the calls that it has now, and ends the worker if they take longer than `patience`. */
  async settle(patience: number): Promise<void> {
    const timer = setTimeout(() => this.end(new Abandoned()), patience);
    await this.last;
    clearTimeout(timer);
  }

  shed(): void {
    if (this.memory > MOST_MEMORY && this.waiters.length === 0) this.end(new Abandoned());
  }

  start(): Worker {
    if (this.worker) return this.worker;
    const worker = new CoreWorker();
    worker.onerror = (event): void => {
      event.preventDefault();
      this.end(new Crash(event.message));
    };
    worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => {
      if ("crash" in data) {
        this.end(new Crash(data.crash));
      } else {
        this.memory = data.memory;
        this.waiters.shift()?.resolve(data.reply);
      }
    };
    worker.postMessage(core);
    this.worker = worker;
    return worker;
  }

  private end(cause: Error): void {
    if (this.worker) {
      this.worker.onmessage = this.worker.onerror = null;
      this.worker.terminate();
    }
    [this.worker, this.memory] = [undefined, 0];
    for (const waiter of this.waiters.splice(0)) waiter.reject(cause);
  }
}

/** Rust's text cannot hold half of an emoji. */
function wellFormed(_: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\uFFFD") : value;
}

/** For what the forms and the editor wait on, so it is given nothing that takes long. */
export const desk: Engine = new Engine();
/** For what may take a moment: stat blocks, imports and files. */
export const clerk: Engine = new Engine();
