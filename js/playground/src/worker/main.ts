// The worker. It is sent the WebAssembly module first, and then one job at a time.

import { InputError, init, LimitError, type Progress } from "pavane/core";
import { jobs } from "./jobs.js";
import type { Reply, Request, Tools } from "./messages.js";

/** A phone ends a page that takes much more. */
const MEMORY_LIMIT = 512 << 20;

const reply = (message: Reply) => postMessage(message);
let started: Promise<void> | undefined;

addEventListener("message", async ({ data }: MessageEvent<Request>) => {
  if ("module" in data) {
    started = init(data.module);
    return;
  }
  const progress = (progress: Progress) => reply({ status: "progress", progress });
  const tools: Tools = {
    settings: { timeLimit: data.timeLimit, memoryLimit: MEMORY_LIMIT, progress },
    found: (solution) => reply({ status: "found", solution }),
  };
  try {
    await started;
    reply({ status: "done", value: jobs[data.name](data.input as never, tools) });
  } catch (error) {
    if (error instanceof InputError) reply({ status: "refused", message: error.message, line: error.line });
    else if (error instanceof LimitError) reply({ status: "stopped", cause: error.message, partial: error.partial });
    else reply({ status: "failed", message: String(error) });
  }
});
