function showHeadlines({ benchmarks, near_misses, crawls, stored }) {
  const onSide = (side) => benchmarks.filter((row) => sideOf(bandOf(row.vs_median)) === side).length;
  const compared = benchmarks.filter((row) => row.vs_median != null).length;
  const tile = (count, label, tone = "plain") =>
    html(`div.${count ? tone : "plain"}`, html("dt", label), html("dd", whole(count)));
  const priceTiles = [
    tile(compared, `of our ${whole(benchmarks.length)} compared`),
    tile(onSide("dearer"), "dearer than the median", "dearer"),
    tile(onSide("cheaper"), "cheaper than the median", "cheaper"),
    tile(near_misses.length, "to review"),
  ];
  fill(find("#headlines"), {}, [
    benchmarks.length && priceTiles,
    stored.stores && tile(stored.products, `products in ${stored.stores} ${stored.stores === 1 ? "store" : "stores"}`),
    stored.attorneys && tile(stored.attorneys, "attorneys"),
    stored.articles && tile(stored.articles, "articles"),
    crawls.length && tile(crawls.filter(isTroubled).length, `of ${whole(crawls.length)} crawls need a look`, "dearer"),
  ]);
}

const report = JSON.parse(find("#data").textContent);
showHeadlines(report);
if (report.benchmarks.length) new Prices(report);
if (report.near_misses.length) showNearMisses(report.near_misses);
if (report.crawls.length) showCrawls(report.crawls);
