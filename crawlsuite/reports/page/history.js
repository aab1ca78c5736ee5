// An offer's price history: a chart, what became of its pack, and every change as a list.

const isMeasuredAlike = (a, b) => a.currency === b.currency && a.units === b.units;

/** `packs` holds the points of each pack that the product has had, the oldest first. */
function priceHistory(packs, key) {
  if (!packs) return html("div.history", html("small", "no history"));
  const today = packs.at(-1);
  // Every price is drawn for today's quantity, so that a smaller pack shows as the rise that it is.
  const alike = packs.slice(packs.findLastIndex((pack) => !isMeasuredAlike(pack, today)) + 1);
  const points = alike.flatMap((pack) =>
    pack.points.map(([minute, price]) => [minute * 6e4, price * (today.amount / pack.amount || 1)]),
  );
  const [first, last] = [points[0][1], points.at(-1)[1]];
  const isSteady = points.every(([, price]) => price === first);
  const perPack = alike.some((pack) => pack.amount !== today.amount) ? ` per ${today.size}` : "";
  const summary = isSteady ? "unchanged" : `${decimal(first)} → ${decimal(last)}${perPack}`;
  const count = packs.reduce((sum, pack) => sum + pack.points.length, 0);
  return html(
    "div.history",
    html("div", stepChart(points, summary), html("small", summary, html("br"), `since ${minuteOf(points[0][0]).slice(0, 10)}`)),
    packs.length > 1 && packChange(packs.at(-2), today),
    count > 1 && disclosure(key, counted(count, "price"), () => priceList(packs)),
  );
}

function stepChart(points, summary) {
  const prices = points.map(([, price]) => price);
  const [low, high] = [Math.min(...prices), Math.max(...prices)];
  const start = points[0][0];
  const x = (time) => 4 + (112 * (time - start)) / Math.max(1, milliseconds(report.written_at) - start, points.at(-1)[0] - start);
  const y = (price) => (high > low ? 28 - (24 * (price - low)) / (high - low) : 16);
  const steps = points.map(([time, price]) => `H${x(time)}V${y(price)}`).join("");
  return svg(
    "svg",
    { viewBox: "0 0 120 32", role: "img", "aria-label": `Price history: ${summary}` },
    svg("path", { d: `M4 ${y(prices[0])}${steps}H116` }),
    points.slice(points.length > 12 ? -1 : 0).map(([time, price]) => svg("circle", { cx: x(time), cy: y(price), r: 2.5 })),
  );
}

function packChange(old, now) {
  if (!old.size || !now.size || old.size === now.size) return null;
  const hasShrunk = old.units === now.units && now.amount < old.amount;
  const day = minuteOf(now.points[0][0] * 6e4).slice(0, 10);
  return html(hasShrunk ? "small.dearer" : "small", `Pack ${hasShrunk ? "shrank" : "changed"} from ${old.size} to ${now.size} on ${day}`);
}

function priceList(packs) {
  const lines = packs.flatMap((pack) =>
    pack.points.map(([minute, price]) => html("small", `${minuteOf(minute * 6e4)}: ${packOf({ ...pack, price })}`)),
  );
  const leftOut = packs.reduce((sum, pack) => sum + pack.left_out, 0);
  const note = leftOut && html("small", `This file leaves out ${counted(leftOut, "older price")}.`);
  return fill(html("div.points", note, lines.reverse()), { tabindex: 0 });
}
