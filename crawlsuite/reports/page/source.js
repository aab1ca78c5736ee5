// Where the figures come from: the file itself, or the server, which also takes the buttons' orders.

const embedded = JSON.parse(find("#data").textContent);
const isLive = embedded === null;
const report = embedded ?? { crawls: [] };

const PULSE_MS = { idle: 4000, busy: 700 };
const LONGEST_PRESS_MS = 2000;
const NO_SERVER = "The server does not answer. Run `crawlsuite serve`, and open the address that it prints.";

async function ask(path, order) {
  const post = order && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(order) };
  const response = await fetch(path, post).catch(() => Promise.reject(new Error(NO_SERVER)));
  if (!response.ok) throw new Error(await response.text());
  const answer = await response.json();
  await released;
  return answer;
}

// An answer draws the page again, and a click is lost if its button is replaced while it is pressed.
let released;
addEventListener("pointerdown", () => {
  released = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setTimeout(resolve), { once: true });
    setTimeout(resolve, LONGEST_PRESS_MS); // A menu that opens takes the release for itself.
  });
});

/** The answer as last given, if any. A newer one is asked for, and drawn when it comes. */
function answerTo(path) {
  if (!fresh.has(path)) {
    fresh.add(path);
    ask(path).then((answer) => answers.set(path, answer) && draw(), complain);
  }
  return answers.get(path);
}
const answers = new Map();
const fresh = new Set();

const newsSince = (since) => (isLive ? answerTo(`news?${new URLSearchParams({ since })}`) : report.news[since]);
const detailsOf = (id) => (isLive ? answerTo(`details?benchmark_id=${id}`) : report.details);

async function loadReport() {
  Object.assign(report, await ask("report"));
  fresh.clear();
}

/** Follows what crawls, commands and other windows do to the database. */
async function takePulse() {
  clearTimeout(nextPulse);
  try {
    const pulse = await ask("pulse");
    const { version, ...state } = pulse;
    const isOutdated = version && version !== report.version;
    if (isOutdated) await loadReport();
    if (isOutdated || JSON.stringify(state) !== lastPulse) {
      lastPulse = JSON.stringify(state);
      Object.assign(report, state);
      draw();
    }
  } catch (error) {
    complain(error);
  }
  clearTimeout(nextPulse);
  nextPulse = setTimeout(takePulse, report.task?.is_running || report.is_behind ? PULSE_MS.busy : PULSE_MS.idle);
}
let nextPulse, lastPulse;

/** Sends a button's order, shows the answer, and tells whether it was taken. */
async function order(path, values, { isUndoing = false } = {}) {
  try {
    const { message, revised, undo } = await ask(path, values);
    if (undo && !isUndoing) undoable.push(undo);
    if (!message) isTaskWatched = true; // It has started a crawl, which may end before the next pulse.
    if (revised) revise(revised);
    else await takePulse();
    tell(message, { canUndo: Boolean(revised) && undoable.length > 0 });
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

function revise({ benchmarks, near_misses, of_version, version }) {
  if (report.version === of_version) report.version = version; // Or else the next pulse loads all.
  const rows = new Map(benchmarks.map((row) => [row.benchmark_id, row]));
  report.benchmarks = report.benchmarks.map((row) => rows.get(row.benchmark_id) ?? row);
  report.near_misses = [...report.near_misses.filter((miss) => !rows.has(miss.benchmark_id)), ...near_misses];
  fresh.clear();
  draw();
}

async function decide(verdict, { benchmark_id, product_id }, options) {
  if (isDeciding) return; // A double click is one verdict.
  isDeciding = true;
  await order("verdict", { benchmark_id, product_id, verdict }, options);
  isDeciding = false;
}
let isDeciding = false;
const undoable = [];

/** A pair that returns to Review takes the focus, or the next key would settle its neighbour. */
async function undoLast() {
  const last = !isDeciding && undoable.pop();
  if (!last) return;
  await decide(last.verdict, last, { isUndoing: true });
  findKeyed(`pair ${last.benchmark_id} ${last.product_id}`)?.focus();
}

function tell(message, { canUndo = false, isError = false } = {}) {
  const close = fill(button("button.close", "close", () => tell(null), "×"), { "aria-label": "Close" });
  const undo = canUndo && button("button.action", "undo", undoLast, "Undo");
  find("#toast").classList.toggle("error", isError);
  keepingFocus(() => setChildren(find("#toast"), message && [html("span", message), undo, close]));
}

const complain = (error) => tell(error.message, { isError: true });
