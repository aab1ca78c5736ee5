// The plot, the table, each store's offer with its history, and the near misses.

const EDGES = [0.005, 0.05, 0.1, 0.2, 0.4]; // Below the first, a gap rounds to 0%.
const BAND_LABELS = ["same", "< 5%", "5–10", "10–20", "20–40", "40%+"];

const decimal = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 }).format;
const percent = new Intl.NumberFormat("en", { style: "percent", signDisplay: "exceptZero" }).format;
const compareText = new Intl.Collator(undefined, { numeric: true }).compare;
const money = (value, currency) => (value ? `${decimal(value)} ${currency ?? ""}`.trim() : "–");
const packOf = (price, currency, size) => [price && money(price, currency), size].filter(Boolean).join(" for ");
const per = (row) => [row.currency, row.unit && `per ${row.unit}`].filter(Boolean).join(" ");

/** From -5, much cheaper, to 5, much dearer. */
const bandOf = (gap) => (gap == null ? null : Math.sign(gap) * EDGES.filter((e) => Math.abs(gap) >= e).length);
const sideOf = (band) => (band > 0 ? "dearer" : band < 0 ? "cheaper" : "level");

class Prices {
  order = { column: "gap", direction: -1 };
  band = null;

  constructor(data) {
    this.data = data;
    this.rows = data.benchmarks;
    for (const row of this.rows) row.stores = new Set(row.offers.map((offer) => offer.store)).size;
    for (const heading of document.querySelectorAll("[data-sort]")) {
      heading.onclick = () => this.sortBy(heading.dataset.sort);
    }
    find("#search").oninput = () => this.drawTable();
    find("#basis").onchange = () => this.measure();
    this.measure();
  }

  measure() {
    const basis = `vs_${find("#basis").value}`;
    for (const row of this.rows) {
      row.gap = row[basis];
      row.band = bandOf(row.gap);
    }
    this.band = null;
    this.drawPlot();
    this.sort();
  }

  sortBy(column) {
    this.order = { column, direction: column === this.order.column ? -this.order.direction : 1 };
    this.sort();
  }

  sort() {
    const { column, direction } = this.order;
    const compare = column === "name" ? compareText : (a, b) => a - b;
    // What is unknown goes last either way.
    this.rows.sort(({ [column]: a }, { [column]: b }) =>
      a == null || b == null ? (a == null) - (b == null) : direction * compare(a, b),
    );
    for (const heading of document.querySelectorAll("[data-sort]")) {
      const way = direction > 0 ? "ascending" : "descending";
      heading.parentNode.setAttribute("aria-sort", heading.dataset.sort === column ? way : "none");
    }
    this.drawTable();
  }

  drawPlot() {
    const bands = Array.from({ length: 2 * EDGES.length + 1 }, (_, n) => n - EDGES.length);
    const counts = bands.map((band) => this.rows.filter((row) => row.band === band).length);
    const bars = bands.map((band, n) => {
      const label = BAND_LABELS[Math.abs(band)];
      const choose = () => {
        this.band = this.band === band ? null : band;
        bars.forEach((bar, m) => bar.setAttribute("aria-pressed", bands[m] === this.band));
        this.drawTable();
      };
      const bar = button(`button.${sideOf(band)}`, choose, html("b", whole(counts[n])), html("i"), html("small", label));
      bar.style.setProperty("--share", counts[n] / Math.max(1, ...counts));
      bar.disabled = !counts[n];
      return fill(bar, { "aria-label": `${sideOf(band)}, ${label}: ${counts[n]}`, "aria-pressed": false }, []);
    });
    find("#plot").replaceChildren(...bars);
  }

  drawTable() {
    const inBand = this.rows.filter((row) => this.band === null || row.band === this.band);
    const wordsOf = (row) => [row.name, row.sku, ...row.offers.flatMap((o) => [o.store, o.name])];
    showPage(find("#prices tbody"), searched(inBand, find("#search").value, wordsOf), (row) => this.line(row));
  }

  line(row) {
    const opener = fill(html("button.opener", row.name), { "aria-expanded": false }, []);
    const line = html(
      "tr.benchmark",
      html("td", opener, html("small", dotted(row.sku, packOf(row.price, row.currency, row.size)))),
      html("td", money(row.unit_price), row.unit_price && html("small", per(row))),
      html("td.wide", money(row.cheapest)),
      html("td.wide", money(row.median)),
      html("td.wide", whole(row.stores)),
      html("td", gapBar(row)),
    );
    let opened = null;
    line.onclick = () => {
      opened?.remove();
      opened = opened ? null : this.offers(row);
      if (opened) line.after(opened);
      opener.setAttribute("aria-expanded", Boolean(opened));
    };
    return line;
  }

  offers(row) {
    const offers = row.offers.map((offer) => offerLine(offer, row, this.data));
    const content = offers.length ? html("ul", offers) : html("p.quiet", "No store's product matches this one.");
    // A phone hides some columns, and a span over hidden ones would add them back.
    const colSpan = [...find("#prices thead tr").cells].filter((cell) => cell.offsetWidth).length;
    return html("tr.offers", Object.assign(html("td", content), { colSpan }));
  }
}

function gapBar({ gap, band, offers }) {
  if (gap == null) return html("small", offers.length ? "not comparable" : "no match");
  const bar = html(`div.gap.${sideOf(band)}`, html("span.wide", html("i")), html("b", percent(gap).replace("-", "−")));
  bar.style.setProperty("--share", Math.min(1, Math.abs(gap) / EDGES.at(-1)));
  return bar;
}

function offerLine(offer, row, data) {
  const excluded = offer.excluded ?? (!offer.is_best && "the store has a closer offer");
  const marks = [offer.is_other_size && "other size", excluded && `not counted: ${excluded}`];
  const evidence = offer.is_confirmed ? "confirmed" : `score ${decimal(offer.score)}`;
  return html(
    "li",
    html(
      "div",
      link(offer.name, offer.url),
      marks.map((mark) => mark && html("span.tag", mark)),
      html("small", dotted(offer.store, evidence)),
    ),
    html(
      "div.figure",
      packOf(offer.price, offer.currency, offer.size),
      offer.unit_price && html("small", `${money(offer.unit_price, offer.currency)} per ${row.unit}`),
    ),
    historyChart(data.histories[offer.product_id], data.written_at),
  );
}

/** A step line of the pack's price, from when it was first seen until the report was written. */
function historyChart(points, until) {
  if (!points) return html("div.history", html("small", "no history"));
  const prices = points.map(([, price]) => price);
  const [low, high] = [Math.min(...prices), Math.max(...prices)];
  const start = milliseconds(points[0][0]);
  const x = (time) => 4 + (112 * (milliseconds(time) - start)) / Math.max(1, milliseconds(until) - start);
  const y = (price) => (high > low ? 28 - (24 * (price - low)) / (high - low) : 16);
  const steps = points.map(([time, price]) => `H${x(time)}V${y(price)}`).join("");
  const summary = high > low ? `${decimal(prices[0])} → ${decimal(prices.at(-1))}` : "unchanged";
  const chart = svg(
    "svg",
    { viewBox: "0 0 120 32", role: "img", "aria-label": `Price history: ${summary}` },
    svg("path", { d: `M4 ${y(prices[0])}${steps}H116` }),
    points.map(([time, price]) =>
      svg("circle", { cx: x(time), cy: y(price), r: 3 }, svg("title", {}, `${time} UTC: ${decimal(price)}`)),
    ),
  );
  return html("div.history", chart, html("small", summary, html("br"), `since ${points[0][0].slice(0, 10)}`));
}

function showNearMisses(misses) {
  const box = find("#review input");
  const command = (verdict, miss) => html("code", `crawlsuite review ${verdict} ${miss.benchmark_id} ${miss.product_id}`);
  const line = (miss) =>
    html(
      "li",
      html("div", miss.ours, html("small", dotted("ours", miss.sku, packOf(miss.our_price, null, miss.our_size)))),
      html(
        "div",
        link(miss.theirs, miss.url),
        html("small", dotted(miss.store, packOf(miss.price, miss.currency, miss.size), `score ${decimal(miss.score)}`)),
      ),
      html("div.commands", command("confirm", miss), command("reject", miss)),
    );
  const wordsOf = (miss) => [miss.ours, miss.sku, miss.theirs, miss.store];
  box.oninput = () => showPage(find("#review ul"), searched(misses, box.value, wordsOf), line);
  box.oninput();
}
