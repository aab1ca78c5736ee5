// What changed for our products, what to reprice, and which crawls need a look.

const PRESENCE = { new: "new offer", gone: "no longer sold", out_of_stock: "out of stock", back_in_stock: "back in stock" };
const SHORT_PAGE = 8;
const NO_PRICE_LIST = "There is no price list yet. Add yours with: crawlsuite load benchmarks FILE";

const toReview = () => report.benchmarks.reduce((sum, row) => sum + (row.doubts ?? 0), 0);
const troubled = () => report.crawls.filter((crawl) => crawl.needs_a_look);
const productLink = (row) => inward("a.name", { view: "prices", only: row.benchmark_id, open: row.benchmark_id }, row.name);

function showToday({ since = "1" }) {
  const toReprice = report.benchmarks.filter((row) => Math.abs(row.change) >= EDGES[0]);
  toReprice.sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
  showHeadlines();
  showChanges(since);
  const empty = report.benchmarks.length ? "No price needs to change." : NO_PRICE_LIST;
  showPage(find("#reprice ul"), toReprice, repriceLine, { name: "reprice", size: 5, empty });
  showPage(find("#troubles ul"), troubled(), troubleLine, { name: "troubles", size: 5, empty: "" });
  find("#troubles").hidden = !troubled().length;
}

function showHeadlines() {
  const { benchmarks, stored } = report;
  const onSide = (side) => benchmarks.filter((row) => sideOf(row.vs_median) === side).length;
  const compared = benchmarks.filter((row) => row.vs_median != null).length;
  const tile = (count, label, choices, tone = "plain") =>
    inward(`a.${count ? tone : "plain"}`, choices, html("b", whole(count)), html("small", label));
  const crawls = { view: "crawls" };
  setChildren(
    find("#headlines"),
    benchmarks.length && [
      tile(compared, `of our ${whole(benchmarks.length)} compared`, { view: "prices" }),
      tile(onSide("dearer"), "dearer than the median", { view: "prices", sort: "-gap" }, "dearer"),
      tile(onSide("cheaper"), "cheaper than the median", { view: "prices", sort: "gap" }, "cheaper"),
      tile(toReview(), "to review", { view: "review" }),
    ],
    stored.stores && tile(stored.products, `products in ${counted(stored.stores, "store")}`, crawls),
    stored.attorneys && tile(stored.attorneys, "attorneys", crawls),
    stored.articles && tile(stored.articles, "articles", crawls),
    report.crawls.length && tile(troubled().length, `of ${whole(report.crawls.length)} crawls need a look`, crawls, "dearer"),
  );
}

function showChanges(since) {
  const isTime = !/^\d+$/.test(since);
  find("#period").value = isTime ? "time" : since;
  find("#since").hidden = !isTime;
  if (isTime && find("#since").value !== since) find("#since").value = since;
  const news = newsSince(since);
  find("#changes .aside").textContent = dotted(
    news?.new_stores.length && `First crawled in this time: ${news.new_stores.join(", ")}`,
    news?.total > news?.changes.length && `These are the largest ${news.changes.length} of ${whole(news.total)} changes`,
  );
  const empty = news ? "Nothing has changed for our products in this time." : "Looking…";
  showPage(find("#changes ul"), news?.changes ?? [], changeLine, { name: "changes", size: SHORT_PAGE, empty });
}

function changeLine(news) {
  const { old, now } = news;
  const isSamePack = old?.size === now.size && old?.currency === now.currency;
  const was = old && `${isSamePack ? decimal(old.price) : packOf(old)} → `;
  const reject = (event) => event.detail > 1 || decide("reject", news);
  const move = news.move && html("b", `${news.move > 0 ? "▲" : "▼"} ${percent(news.move)}`);
  return html(
    "li.entry",
    html(
      "div",
      productLink(news),
      html("small", link(news.store, news.url), " · ", was, packOf(now)),
      news.presence && html("span.tag", PRESENCE[news.presence]),
      old && old.size !== now.size && html("span.tag", "new pack size"),
      news.undercuts && html("span.tag.failed", "now undercuts us"),
      isLive && news.product_id && button("button.minor", `reject ${news.benchmark_id} ${news.product_id}`, reject, "Not the same product"),
    ),
    html("div.figure", move, standing(news.gap)),
  );
}

function repriceLine(row) {
  return html(
    "li.suggestion",
    productLink(row),
    html(
      "div.figure",
      html("span.quiet", `${decimal(row.price)} → `),
      html("b", money(row.suggested, row.currency)),
      html("small", dotted(percent(row.change), row.margin != null && `margin ${Math.round(row.margin)}%`)),
    ),
    html("small", row.reason),
  );
}

function troubleLine({ name, whole: run }) {
  const cause = run.problems[0]?.cause ?? "It stopped before it had finished.";
  return html("li.entry", html("div", inward("a.name", { view: "crawls" }, name), html("small", cause)), statusTag(run));
}

find("#period").onchange = ({ target: { value } }) => {
  const yesterday = new Date(Date.now() - 864e5).toISOString().slice(0, 16);
  choose({ since: value === "time" ? yesterday : value, changes: null });
};
find("#since").onchange = ({ target: { value } }) => value && choose({ since: value, changes: null }, { replace: true });
