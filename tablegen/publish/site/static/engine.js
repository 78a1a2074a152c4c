// The page's end of worker.js: it starts the worker when needed, and shows its progress.
"use strict";

// The page cannot compute this, but the command can.
class Unavailable extends Error {}

const MILLISECONDS_OF_TYPING = 300;
const MILLISECONDS_TO_GIVE_WAY = 5000;
const jobs = new Map();
const engine = { worker: null, loaded: 0, ready: false, lastId: 0, answeredId: 0 };

function whatIsMissing() {
  const effect = "its Python runtime, so it has only stored answers.";
  if (!settings.runtime) return `This copy of the site was built without ${effect}`;
  if (location.protocol !== "file:") return "";
  return `A page opened from disk may not start ${effect} Served, as by “python -m http.server” in its folder, it computes.`;
}

function stopWorker() {
  engine.worker?.terminate();
  Object.assign(engine, { worker: null, loaded: 0, ready: false });
}

function fail(message) {
  stopWorker();
  for (const job of jobs.values()) job.reject(new Error(message));
}

function startWorker() {
  engine.worker = new Worker(addressOf(`worker.js?${settings.version}`), { type: "module" });
  engine.worker.onerror = () => fail("The file worker.js did not load. Check the connection.");
  engine.worker.onmessage = ({ data }) => {
    if (data.failure) fail(`Python ${engine.ready ? "stopped" : "did not start"}. ${data.failure}`);
    else if (data.id) jobs.get((engine.answeredId = data.id))?.resolve(data.answer);
    else Object.assign(engine, data);
  };
  engine.worker.postMessage({
    runtime: addressOf(`${settings.runtime.folder}/`),
    wheel: addressOf(`${settings.wheel}?${settings.version}`),
  });
}

// Only Python code hears a cancellation. If the solver holds the worker, another takes its place.
function insistOnCancelling(id) {
  const { worker, ready } = engine;
  setTimeout(() => {
    if (!ready || engine.worker !== worker || engine.answeredId >= id) return;
    stopWorker();
    startWorker();
    for (const { message } of jobs.values()) engine.worker.postMessage(message);
  }, MILLISECONDS_TO_GIVE_WAY);
}

function showProgress(task, since) {
  const bar = byId("progress").querySelector("progress");
  const share = engine.loaded / settings.runtime.bytes;
  const seconds = Math.floor((Date.now() - since) / 1000);
  if (engine.ready || share >= 0.99) {
    bar.removeAttribute("value");
    const wait = seconds < 2 ? "" : ` ${seconds} s${seconds < 15 ? "" : ". The command below is much faster."}`;
    say("task", engine.ready ? `${task}…${wait}` : "Starting Python…");
  } else {
    bar.value = share;
    const [part, whole] = [engine.loaded, settings.runtime.bytes].map((bytes) => Math.round(bytes / 1e6));
    say("task", `Loading Python, once: ${part} of ${whole} MB`);
  }
}

// A part of a command's answer, as answers.py gives it. Aborting `signal` cancels the work.
async function compute(words, part, task, signal) {
  if (whatIsMissing()) throw new Unavailable(whatIsMissing());
  // A number that is half typed is no reason to load the runtime.
  if (!engine.worker) await new Promise((resolve) => setTimeout(resolve, MILLISECONDS_OF_TYPING));
  signal.throwIfAborted();
  if (!engine.worker) startWorker();

  const [id, ticket, since] = [++engine.lastId, URL.createObjectURL(new Blob()), Date.now()];
  const timer = setInterval(() => showProgress(task, since), 150);
  try {
    const answer = await new Promise((resolve, reject) => {
      const message = { id, ticket, request: JSON.stringify({ words, part }) };
      jobs.set(id, { message, resolve, reject });
      signal.addEventListener("abort", () => reject(signal.reason));
      engine.worker.postMessage(message);
    });
    if (answer.unavailable) throw new Unavailable(answer.unavailable);
    if (answer.refused) throw new RangeError(answer.refused);
    return answer;
  } finally {
    URL.revokeObjectURL(ticket);
    jobs.delete(id);
    if (signal.aborted) insistOnCancelling(id);
    clearInterval(timer);
    say("task");
  }
}
