// What every section is built from. Text enters the page only as text nodes.

const PAGE_SIZE = 25;
const find = (selector) => document.querySelector(selector);
const findAll = (selector) => [...document.querySelectorAll(selector)];
const isWebAddress = (url) => /^https?:\/\//i.test(url ?? "");

function fill(node, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

/** `html("td.wide", "text")` is a `td` of class `wide`. Children that are false are skipped. */
function html(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), { class: classes.join(" ") }, children);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const setChildren = (node, ...children) => node.replaceChildren(...children.flat(2).filter(Boolean));

/** What has a key keeps the focus when the page is drawn again. */
const keyed = (key, node) => fill(node, { "data-key": key });
const findKeyed = (key) => find(`:is(section:not([hidden]), #toast) [data-key="${CSS.escape(key)}"]`);

function button(selector, key, onclick, ...children) {
  return Object.assign(keyed(key, html(selector, ...children)), { onclick, type: "button" });
}

/** Only a web address becomes a link. */
function link(text, url) {
  if (!isWebAddress(url)) return html("span", text);
  return fill(keyed(url, html("a", text)), { href: url, target: "_blank", rel: "noreferrer" });
}

/** Its content is made when it is opened, and it stays open when the page is drawn again. */
function disclosure(key, label, content) {
  const details = html("details", keyed(key, html("summary", label)));
  const show = () => details.children.length > 1 || fill(details, {}, [content()]);
  details.ontoggle = () => (details.open ? disclosed.add(key) && show() : disclosed.delete(key));
  if (disclosed.has(key)) Object.assign(show(), { open: true });
  return details;
}
const disclosed = new Set();

// All that the reader has chosen is in the address, so Back and a reload bring it all back.
const chosen = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const addressOf = (choices) => `#${new URLSearchParams(Object.entries(choices).filter(([, v]) => v != null && v !== ""))}`;
const inward = (selector, choices, ...children) =>
  fill(keyed(selector + addressOf(choices), html(selector, ...children)), { href: addressOf(choices) });

function choose(changes, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", addressOf({ ...chosen(), ...changes }));
  draw();
}

/** One search is one step back, however many letters it has. */
function bindSearch(box) {
  box.oninput = () => choose({ q: box.value, page: null }, { replace: Boolean(chosen().q) });
}

const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i" };
const fold = (text) =>
  text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/[ßæœøłđı]/g, (letter) => PLAIN_LETTERS[letter]);

/** The rows that hold every word typed. A row's text is folded once, when first searched. */
function searched(rows, query, wordsOf) {
  const words = fold(query ?? "").split(/\s+/).filter(Boolean);
  return rows.filter((row) => words.every((word) => (row.searchText ??= fold(wordsOf(row).join(" "))).includes(word)));
}

/** Fills a list and its pager. `name` is that of its page number in the address. */
function showPage(list, rows, drawRow, { empty, name = "page", size = PAGE_SIZE }) {
  const card = list.closest(".card");
  const last = Math.max(1, Math.ceil(rows.length / size));
  const page = Math.min(last, Math.max(1, parseInt(chosen()[name]) || 1));
  const shown = rows.slice((page - 1) * size, page * size);
  const turn = (label, to) => {
    const isOff = to < 1 || to > last; // A disabled button would lose the focus.
    const go = () => {
      if (isOff) return;
      choose({ [name]: to });
      if (card.getBoundingClientRect().top < 0) card.scrollIntoView();
    };
    return fill(button("button.action", `${name} ${label}`, go, label), { "aria-disabled": isOff });
  };
  const range = `${whole((page - 1) * size + 1)}–${whole((page - 1) * size + shown.length)} of ${whole(rows.length)}`;
  const turns = [html("small", range), turn("Previous", page - 1), turn("Next", page + 1)];
  setChildren(list, shown.map(drawRow));
  setChildren(card.querySelector(".pager"), last > 1 && turns, !rows.length && html("p.quiet", empty));
}
