// Draws the section that the address names, from the figures on hand.

const VIEWS = { today: showToday, prices: showPrices, review: showReview, crawls: showCrawls };

function draw() {
  if (!report.benchmarks) return;
  const choices = chosen();
  const view = Object.hasOwn(VIEWS, choices.view) ? choices.view : "today";
  keepingFocus(() => {
    for (const section of findAll("section")) section.hidden = section.id !== view;
    showHeader(view);
    showTask(report);
    VIEWS[view](choices);
  });
}

function showHeader(view) {
  const when = `${report.written_at.slice(0, 16)} UTC`;
  const age = !isLive ? `written ${when}` : report.is_behind ? `figures of ${when}, updating…` : "live";
  find("#dateline").textContent = dotted(`Hub ${report.hub}`, age);
  setChildren(find("#warnings"), report.warnings.map((text) => html("p", text)));
  for (const tab of findAll("nav a")) tab.setAttribute("aria-current", tab.hash === `#view=${view}`);
  findAll("nav b").forEach((badge, n) => {
    const count = [toReview(), troubled().length][n];
    badge.textContent = count ? whole(count) : "";
  });
}

/** If what had the focus is gone, the next pair takes it, or else the open row or the section's tab. */
function keepingFocus(change) {
  const focused = document.activeElement;
  change();
  if (focused === document.activeElement || !focused.dataset.key) return;
  const nearest = 'section:not([hidden]) :is(.pair[aria-current="true"], .opener[aria-expanded="true"])';
  (findKeyed(focused.dataset.key) ?? find(nearest) ?? find('nav [aria-current="true"]')).focus({ preventScroll: true });
}

addEventListener("popstate", draw);
if (isLive) loadReport().then(draw, complain).then(takePulse);
else draw();
