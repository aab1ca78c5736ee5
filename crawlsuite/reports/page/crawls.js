// The health and coverage of each store, city and article source: its last run, then earlier ones.

const isTroubled = ([last]) => ["incomplete", "failed", "interrupted"].includes(last.status);

function showCrawls(crawls) {
  const troubledFirst = [...crawls].sort((a, b) => isTroubled(b) - isTroubled(a));
  showPage(find("#crawls ul"), troubledFirst, ([last, ...earlier]) => {
    const label = `${earlier.length} earlier ${earlier.length === 1 ? "run" : "runs"}`;
    const more = earlier.length && html("details", html("summary", label), earlier.map(runAccount));
    return html("li", runAccount(last), more);
  });
}

function runAccount(run) {
  const seconds = run.finished_at && (milliseconds(run.finished_at) - milliseconds(run.started_at)) / 1000;
  const duration = run.finished_at && (seconds < 120 ? `${seconds || "< 1"} s` : `${whole(Math.round(seconds / 60))} min`);
  return html(
    "div.run",
    html(
      "div",
      html("b", run.subject),
      html(`span.tag.${run.status}`, run.status),
      html("small", dotted(`${run.started_at.slice(0, 16)} UTC`, duration)),
    ),
    html(
      "div",
      run.pages ? [tally("Pages", run.pages), tally("Items", run.items)] : html("p.quiet", "It has left no counts."),
      run.items?.dropped && tally("Dropped", run.dropped),
      (run.notes ?? []).map((note) => html("p.note", note)),
      run.problems.map(problemNote),
    ),
  );
}

function tally(title, counts) {
  const parts = Object.entries(counts).map(([name, count]) => count && `${whole(count)} ${name}`);
  return html("p", html("span.quiet", `${title}: `), dotted(...parts) || "none");
}

function problemNote({ cause, urls, has_more }) {
  const pages = urls.map((url) => html("small", link(url, url)));
  return html("div.problem", cause, pages, has_more && html("small", "and more"));
}
