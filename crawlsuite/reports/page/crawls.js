// The health of each store, city and article source: its last whole crawl, then all its latest runs.

const statusTag = (run) => html(`span.tag.${run.status}`, run.status);

function showCrawls() {
  const empty = isLive ? "Nothing has been crawled yet. Add a store below." : "Nothing has been crawled yet.";
  showPage(find("#crawls ul"), report.crawls, crawlLine, { empty });
}

function crawlLine(crawl) {
  const { whole: run, runs, store_id } = crawl;
  const hasOthers = runs.some((each) => each.id !== run?.id);
  const unread = runs.length ? "No whole crawl has finished yet." : "It has not been crawled yet.";
  return html(
    "li.crawl",
    html(
      "div",
      html("b", link(crawl.name, crawl.url)), " ",
      run && statusTag(run),
      crawl.is_running && html("span.tag", "running"),
      store_id && html("small", dotted(counted(crawl.products, "product"), crawl.coverage)),
      isLive && crawl.is_tracked && storeButtons(crawl),
    ),
    html(
      "div",
      run ? runAccount(run, crawl) : html("p.quiet", unread),
      hasOthers && disclosure(`runs ${crawl.name}`, `Latest ${counted(runs.length, "run")}`, () => runs.map(listedRun)),
    ),
  );
}

function storeButtons({ store_id, is_paused }) {
  const pause = () => order("pause", { store_id, is_paused: !is_paused });
  return html(
    "div.controls",
    !is_paused && button("button.action", `refresh ${store_id}`, () => order("refresh", { store_id }), "Refresh"),
    button("button.action", `pause ${store_id}`, pause, is_paused ? "Resume" : "Pause"),
  );
}

function listedRun(run) {
  return html("div.earlier", statusTag(run), run.is_partial && html("span.tag", "some pages only"), runAccount(run));
}

/** With its `crawl`, the run is the one whose holds can be settled. */
function runAccount(run, crawl) {
  const seconds = run.finished_at && (milliseconds(run.finished_at) - milliseconds(run.started_at)) / 1000;
  const duration = run.finished_at && (seconds < 120 ? `${seconds || "< 1"} s` : `${whole(Math.round(seconds / 60))} min`);
  return html(
    "div.run",
    html("small", dotted(`${run.started_at.slice(0, 16)} UTC`, duration)),
    run.pages ? [tally("Pages", run.pages), tally("Items", run.items)] : html("p.quiet", "It has left no counts."),
    run.items?.dropped && tally("Dropped", run.dropped),
    run.notes.map((note) => html("p.note", note)),
    run.problems.map((problem) => problemNote(problem, crawl)),
  );
}

function tally(title, counts) {
  const parts = Object.entries(counts).map(([name, count]) => count && `${whole(count)} ${name}`);
  return html("p", html("span.quiet", `${title}: `), dotted(...parts) || "none");
}

function problemNote(problem, crawl) {
  const pages = problem.urls.map((url) => html("small", link(url, url)));
  const choices = problem.hold && crawl?.store_id && holdChoices(problem, crawl);
  return html("div.problem", problem.cause, pages, problem.has_more && html("small", "and more"), choices);
}

function holdChoices({ hold, is_kept }, { store_id }) {
  if (!isLive) return html("small", "If the change is real, crawl again with ", html("code", `-a accept=${hold}`));
  const choice = (label, is_accepted) =>
    button("button.action", `${label} ${store_id} ${hold}`, () => order("hold", { store_id, hold, is_accepted }), label);
  return html("div.controls", choice("Accept the change", true), is_kept ? html("small", "The old data is kept.") : choice("Keep the old data", false));
}

/** The crawl that a button has started, on whichever section is open. */
function showTask({ task }) {
  if (task?.is_running) isTaskWatched = true;
  const pages = Object.entries(task?.pages ?? {}).map(([store, count]) => `${store}: ${counted(count, "page")}`);
  const dismiss = () => {
    isTaskWatched = false;
    draw();
  };
  const running = () => [html("b", `${task.title}…`), html("small", dotted(...pages) || "Starting"), html("progress")];
  const ended = () => [html("p", task.outcome), button("button.action", "dismiss", dismiss, "Dismiss")];
  find("#task").classList.toggle("error", Boolean(task?.has_failed));
  setChildren(find("#task"), task && isTaskWatched && (task.is_running ? running() : ended()));
}
let isTaskWatched = false;

if (isLive) {
  find("#refresh").onclick = () => order("refresh", {});
  find("#new-store").onsubmit = async (event) => {
    event.preventDefault();
    const { url, name, only } = event.target.elements;
    if (await order("store", { url: url.value, name: name.value, is_only_page: only.checked })) event.target.reset();
  };
}
