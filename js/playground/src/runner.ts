// Runs jobs in a worker, so that the page stays alive.

import type { Progress } from "pavane/core";
import type { Input, JobName, Outcome, Output, Reply, Request, Solution } from "./worker/messages.js";

export interface Listeners {
  timeLimit?: number;
  onProgress?(progress: Progress): void;
  onFound?(solution: Solution): void;
}

async function unpackModule(): Promise<ArrayBuffer> {
  const text = atob(document.getElementById("module")?.textContent ?? "");
  const packed = new Blob([Uint8Array.from(text, (byte) => byte.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

const unpacked = unpackModule();
const workerAddress = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

/** One job at a time: a new one stops the last. */
export class Runner {
  #worker: Worker | undefined;
  #job: (Listeners & { end(outcome: Outcome<unknown>): void }) | undefined;

  run<Name extends JobName>(name: Name, input: Input<Name>, listeners: Listeners = {}) {
    this.stop();
    this.#worker ??= this.#start();
    const worker = this.#worker;
    unpacked.then(() => worker.postMessage({ name, input, timeLimit: listeners.timeLimit } satisfies Request));
    return new Promise<Outcome<unknown>>((end) => {
      this.#job = { ...listeners, end };
    }) as Promise<Outcome<Output<Name>>>;
  }

  /** A busy worker hears no message, and a page from a file shares no memory with it. So it is ended. */
  stop(): void {
    if (this.#job) this.#end({ status: "stopped" }, false);
  }

  #start(): Worker {
    const worker = new Worker(workerAddress);
    unpacked.then((module) => worker.postMessage({ module } satisfies Request));
    worker.onerror = ({ message }) => this.#end({ status: "failed", message }, false);
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (worker !== this.#worker) return;
      if (data.status === "progress") this.#job?.onProgress?.(data.progress);
      else if (data.status === "found") this.#job?.onFound?.(data.solution);
      else this.#end(data, data.status !== "failed");
    };
    return worker;
  }

  #end(outcome: Outcome<unknown>, keepsWorker: boolean): void {
    if (!keepsWorker) {
      this.#worker?.terminate();
      this.#worker = undefined;
    }
    this.#job?.end(outcome);
    this.#job = undefined;
  }
}
