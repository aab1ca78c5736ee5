// Near misses: our product beside the store's, and the verdict on them.

const VERDICT_LABELS = { confirm: "Confirm", reject: "Reject", undo: "Undo" };
const WORD = /(\p{N}+(?:[.,]\p{N}+)?|[\p{L}\p{M}]+)/u;

let place = 0; // Of the pair that the keys act on, in its page.

function showReview({ q }) {
  find("#review input").value = q ?? "";
  const all = report.near_misses.sort((a, b) => b.score - a.score || a.benchmark_id - b.benchmark_id || a.product_id - b.product_id);
  const misses = searched(all, q, (miss) => [miss.ours, miss.sku, miss.theirs, miss.their_sku, miss.store]);
  const hasMore = toReview() > all.length;
  find("#unlisted").textContent = hasMore ? `These are the likeliest ${whole(all.length)}. Open a product under Prices to see all of its own.` : "";
  showPage(find("#review ul"), misses, pairLine, { empty: q ? "Nothing found." : "Nothing is waiting for review." });
  if (isLive) markPlace(place);
}

function pairLine(miss) {
  const command = (verdict) => html("code", `crawlsuite review ${verdict} ${miss.benchmark_id} ${miss.product_id}`);
  const settle = (verdict) => (isLive ? verdictButton(verdict, miss) : command(verdict));
  const ours = packOf({ price: miss.our_price, currency: report.benchmarks[0]?.currency, size: miss.our_size });
  const line = html(
    "li.pair",
    html("div", html("small", dotted("Ours", miss.sku)), html("p", marked(miss.ours, dotted(miss.theirs, miss.size))), html("small", ours)),
    html(
      "div.theirs",
      html("div", html("small", miss.store), html("p", link(marked(miss.theirs, dotted(miss.ours, miss.our_size)), miss.url)), html("small", packOf(miss))),
      isLive && isWebAddress(miss.picture) && picture(miss.picture),
    ),
    html("small.why", dotted(miss.reason && `In doubt: ${miss.reason}`, `score ${cents(miss.score)}`, checked(miss.checked_at))),
    html("div.verdicts", settle("confirm"), settle("reject")),
  );
  return fill(keyed(`pair ${miss.benchmark_id} ${miss.product_id}`, line), { tabindex: -1 });
}

/** The name, with the words that the other's name and size lack marked. */
function marked(name, other) {
  const shared = new Set(other.split(WORD).map(fold));
  return name.split(WORD).map((part, n) => (n % 2 && !shared.has(fold(part)) ? html("mark", part) : part));
}

function picture(url) {
  if (brokenPictures.has(url)) return null;
  const image = fill(html("img"), { loading: "lazy", alt: "", src: url });
  return Object.assign(image, { onerror: () => brokenPictures.add(url) && image.remove() });
}
const brokenPictures = new Set();

function verdictButton(verdict, pair) {
  const key = `${verdict} ${pair.benchmark_id} ${pair.product_id}`;
  // The second click of a double one would land on the next pair.
  const press = (event) => event.detail > 1 || decide(verdict, pair);
  return button(`button.action.${verdict}`, key, press, VERDICT_LABELS[verdict]);
}

function markPlace(to) {
  const lines = findAll("#review li");
  place = Math.max(0, Math.min(to, lines.length - 1));
  lines.forEach((line, n) => line.setAttribute("aria-current", n === place));
  return lines[place];
}

function onReviewKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const key = event.key.toLowerCase();
  if (key === "u" && !event.repeat) undoLast();
  if (find("#review").hidden) return;
  const step = { j: 1, k: -1 }[key];
  const verdict = { c: "confirm", r: "reject" }[key];
  if (step || verdict) markPlace(place + (step ?? 0))?.focus();
  if (verdict && !event.repeat) markPlace(place)?.querySelector(`.${verdict}`).click();
}

bindSearch(find("#review input"));
if (isLive) {
  addEventListener("keydown", onReviewKey);
  find("#review ul").addEventListener("focusin", ({ target }) => markPlace(findAll("#review li").indexOf(target.closest("li"))));
  find("#review .pager").addEventListener("click", () => markPlace(0));
}
