// Runs tablegen in Pyodide, away from the page. engine.js is the other end.

const SIGINT = 2;
const MILLISECONDS_BETWEEN_LOOKS = 100;

let ticket = null; // the running job's blob address, which the page revokes to cancel it
let nextLook = 0;

// A busy worker gets no messages, and a static host cannot allow shared memory.
function isCancelled() {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", ticket, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}

// Python reads this as it runs, and raises KeyboardInterrupt on SIGINT.
const interrupts = {
  get 0() {
    if (!ticket || Date.now() < nextLook) return 0;
    nextLook = Date.now() + MILLISECONDS_BETWEEN_LOOKS;
    if (!isCancelled()) return 0;
    ticket = null;
    return SIGINT;
  },
  set 0(_) {},
};

// Pyodide tells neither how much it has loaded nor, for some files, that it has failed.
function watchFetches() {
  const plainFetch = fetch;
  let loaded = 0;
  self.fetch = async (address, options) => {
    try {
      const response = await plainFetch(address, options);
      if (!response.ok) throw new Error(response.statusText);
      const reader = response.clone().body.getReader();
      for (let part; !(part = await reader.read()).done;) postMessage({ loaded: (loaded += part.value.length) });
      return response;
    } catch (error) {
      postMessage({ failure: `The file ${new URL(address).pathname.split("/").pop()} did not load.` });
      throw error;
    }
  };
}

// The model and the options are those of two_rates/highs.py.
async function loadSolver(folder) {
  const highs = await (await import(`${folder}highs.js`)).default();
  return (problem) => {
    const { model: data, options, start } = JSON.parse(problem);
    return highs.withModel({ ...data, rowLower: data.rowUpper.map(() => -Infinity) }, (model) => {
      model.options.set(options);
      if (start) model.setSolution({ colValue: start });
      const { modelStatus } = model.run();
      const { colValue, rowDual } = model.getSolution();
      return JSON.stringify([modelStatus === highs.constants.modelStatus.optimal, [...colValue], [...rowDual]]);
    });
  };
}

// Gives a function from a request to its answer.
async function startPython({ runtime, wheel }) {
  const folder = `${runtime}python/`;
  watchFetches();
  const archives = [`${folder}packages.zip`, wheel].map(async (address) => (await fetch(address)).arrayBuffer());
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(`${folder}pyodide.js`),
    import(`${folder}pyodide.asm.js`),
  ]);
  const python = await loadPyodide({ indexURL: folder, createPyodideModule });
  for (const archive of archives) python.unpackArchive(await archive, "zip", { extractDir: "/packages" });
  python.runPython("import sys; sys.path.insert(0, '/packages')");
  const { reply } = python.pyimport("tablegen.cli.in_browser");
  python.setInterruptBuffer(interrupts);
  return async (request) => {
    const answer = JSON.parse(reply(request));
    if (answer.missing !== "highs_js") return answer;
    python.registerJsModule("highs_js", { solve: await loadSolver(`${runtime}solver/`) });
    return JSON.parse(reply(request));
  };
}

async function run(reply, job) {
  ticket = job.ticket;
  nextLook = Date.now() + MILLISECONDS_BETWEEN_LOOKS;
  try {
    postMessage({ id: job.id, answer: isCancelled() ? null : await reply(job.request) });
  } catch (error) {
    if (error.type !== "KeyboardInterrupt") throw error;
    postMessage({ id: job.id, answer: null });
  } finally {
    ticket = null;
  }
}

let answerTo;
// One job at a time, even while one waits for a file.
let queue = Promise.resolve();

onmessage = ({ data }) => {
  queue = queue.then(async () => {
    if (!data.runtime) return run(answerTo, data);
    answerTo = await startPython(data);
    postMessage({ ready: true });
  }).catch((error) => {
    console.error(error);
    postMessage({ failure: String(error.message).trim().split("\n").pop() });
  });
};
