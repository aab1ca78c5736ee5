// The plot, the table, and each store's offer.

const BAND_LABELS = ["same", "< 5%", "5–10", "10–20", "20–40", "40%+"];
const compareText = new Intl.Collator(undefined, { numeric: true }).compare;

function showPrices({ basis, band, q, sort = "-gap", open, only }) {
  basis = basis === "cheapest" ? basis : "median";
  find("#basis").value = basis;
  find("#search").value = q ?? "";
  for (const row of report.benchmarks) {
    row.gap = row[`vs_${basis}`];
    row.band = bandOf(row.gap);
  }
  showPlot(band);
  find("#plot").closest(".card").hidden = find("#search").hidden = Boolean(only);
  find("#all-products").hidden = !only;
  const isChosen = (row) => (only ? `${row.benchmark_id}` === only : band == null || `${row.band}` === band);
  const rows = sorted(searched(report.benchmarks.filter(isChosen), q, (row) => [row.name, row.sku, row.words]), sort);
  const empty = report.benchmarks.length ? "Nothing found." : NO_PRICE_LIST;
  showPage(find("#prices tbody"), rows, (row) => priceLines(row, `${row.benchmark_id}` === open), { empty });
}

/** `sort` is a column's name, after a minus if it descends. What is unknown goes last either way. */
function sorted(rows, sort) {
  const [column, direction] = sort.startsWith("-") ? [sort.slice(1), -1] : [sort, 1];
  const compare = column === "name" ? compareText : (a, b) => a - b;
  for (const heading of findAll("[data-sort]")) {
    const way = direction > 0 ? "ascending" : "descending";
    heading.parentNode.setAttribute("aria-sort", heading.dataset.sort === column ? way : "none");
    heading.onclick = () => choose({ sort: heading.dataset.sort === sort ? `-${sort}` : heading.dataset.sort, page: null });
  }
  return rows.sort(({ [column]: a }, { [column]: b }) =>
    a == null || b == null ? (a == null) - (b == null) : direction * compare(a, b),
  );
}

function showPlot(chosenBand) {
  const bands = Array.from({ length: 2 * EDGES.length + 1 }, (_, n) => n - EDGES.length);
  const counts = bands.map((band) => report.benchmarks.filter((row) => row.band === band).length);
  const bars = bands.map((band, n) => {
    const [label, isChosen] = [BAND_LABELS[Math.abs(band)], `${band}` === chosenBand];
    const toggle = () => choose({ band: isChosen ? null : band, page: null });
    const bar = button(`button.${sideOf(band)}`, `band ${band}`, toggle, html("b", whole(counts[n])), html("i"), html("small", label));
    bar.style.setProperty("--share", counts[n] / Math.max(1, ...counts));
    bar.disabled = !counts[n] && !isChosen;
    return fill(bar, { "aria-label": `${sideOf(band)}, ${label}: ${counts[n]}`, "aria-pressed": isChosen });
  });
  setChildren(find("#plot"), bars);
}

function priceLines(row, isOpen) {
  const opener = fill(button("button.opener", `row ${row.benchmark_id}`, null, row.name), { "aria-expanded": isOpen });
  const line = html(
    "tr.benchmark",
    html("td", opener, html("small", dotted(row.sku, packOf(row)))),
    html("td", money(row.unit_price), row.unit_price && html("small", `${row.currency ?? ""} per ${row.unit}`)),
    html("td.wide", money(row.cheapest)),
    html("td.wide", money(row.median)),
    html("td.wide", whole(row.stores)),
    html("td", gapBar(row)),
  );
  line.onclick = () => choose({ open: isOpen ? null : row.benchmark_id }, { replace: true });
  if (!isOpen) return line;
  // A phone hides some columns, and a span over hidden ones would add them back.
  const colSpan = findAll("#prices th").filter((cell) => cell.offsetWidth).length;
  return [line, html("tr.offers", Object.assign(html("td", opened(row)), { colSpan }))];
}

function gapBar({ gap, stores, doubts, is_matched }) {
  if (gap == null) return html("small", stores ? "not comparable" : !is_matched ? "not matched yet" : doubts ? "to review" : "no match");
  const bar = html(`div.gap.${sideOf(gap)}`, html("span.wide", html("i")), html("b", percent(gap)));
  bar.style.setProperty("--share", Math.min(1, Math.abs(gap) / EDGES.at(-1)));
  return bar;
}

function opened(row) {
  const { benchmark_id } = row;
  const details = detailsOf(benchmark_id);
  if (!details) return html("p.quiet", "Looking…");
  const offers = details.offers[benchmark_id] ?? [];
  const none = row.is_matched ? "No store's product matches this one." : "It has not been matched since it was loaded. Refresh, or run: crawlsuite match";
  return [
    row.suggested && html("p.advice", html("b", `Suggested: ${money(row.suggested, row.currency)}`), html("small", row.reason)),
    offers.length ? html("ul", offers.map((offer) => offerLine(offer, row, details.histories))) : html("p.quiet", none),
    details.near_misses?.length && html("ul.pairs", details.near_misses.map(pairLine)),
    details.rejected?.map((product) => rejectedLine({ ...product, benchmark_id })),
    isLive && offerForm(benchmark_id),
  ];
}

function offerLine(offer, row, histories) {
  const pair = { benchmark_id: row.benchmark_id, product_id: offer.product_id };
  const excluded = offer.excluded ?? (!offer.is_best && "the store has a closer offer");
  const marks = [offer.is_other_size && "other size", excluded && `not counted: ${excluded}`];
  const evidence = offer.is_confirmed ? "confirmed" : `score ${cents(offer.score)}`;
  const isConverted = offer.rate && offer.currency !== row.currency;
  const rate = isConverted && `1 ${offer.currency} = ${exactly(offer.rate)} ${row.currency}${offer.rate_date ? ` on ${offer.rate_date}` : ""}`;
  return html(
    "li.offer",
    html(
      "div",
      html("b", offer.store), " ", link(offer.name, offer.url),
      html("small", dotted(checked(offer.checked_at), evidence)),
      marks.map((mark) => mark && html("span.tag", mark)),
    ),
    html(
      "div.figure",
      offer.regular_price && [html("s.quiet", decimal(offer.regular_price)), " "],
      packOf(offer),
      isConverted && html("small", `${money(offer.converted_price, row.currency)}, at ${rate}`),
      offer.unit_price && html("small", `${money(offer.unit_price, row.currency)} per ${row.unit}`),
      standing(offer.gap),
    ),
    priceHistory(histories[offer.product_id], `history ${offer.product_id}`),
    isLive && html("div.verdicts", offer.is_confirmed && verdictButton("undo", pair), verdictButton("reject", pair)),
  );
}

function rejectedLine(product) {
  const what = html("span.quiet", `Rejected at ${product.store}: `, link(product.name, product.url));
  return html("p.rejected", what, verdictButton("undo", product));
}

/** The same form serves every drawing of a row, so that what is typed in it stays. */
function offerForm(benchmark_id) {
  if (!offerForms.has(benchmark_id)) {
    const label = "Paste the address of another store's offer";
    const box = fill(keyed("offer", html("input")), { required: "", inputmode: "url", placeholder: label, "aria-label": label });
    const form = html("form.controls", box, keyed("add offer", html("button.action", "Add offer")));
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (await order("offer", { benchmark_id, url: box.value })) form.reset();
    };
    offerForms.set(benchmark_id, form);
  }
  return offerForms.get(benchmark_id);
}
const offerForms = new Map();

bindSearch(find("#search"));
find("#basis").onchange = ({ target }) => choose({ basis: target.value, band: null, page: null });
