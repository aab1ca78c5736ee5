// What every section is built from. Text enters the page only as text nodes.

const PAGE_SIZE = 25;
const whole = new Intl.NumberFormat("en").format;
const find = (selector) => document.querySelector(selector);
const fold = (text) => text.toLowerCase().replaceAll("ё", "е");
const milliseconds = (time) => Date.parse(`${time.replace(" ", "T")}Z`);
const dotted = (...parts) => parts.filter(Boolean).join(" · ");

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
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

function button(selector, onclick, ...children) {
  return Object.assign(html(selector, ...children), { onclick });
}

/** Only a web address becomes a link. */
function link(text, url) {
  if (!/^https?:\/\//i.test(url ?? "")) return html("span", text);
  return fill(html("a", text), { href: url, target: "_blank", rel: "noreferrer" }, []);
}

/** The rows that hold every word typed. A row's text is folded once, when first searched. */
function searched(rows, query, wordsOf) {
  const words = fold(query).split(/\s+/).filter(Boolean);
  return rows.filter((row) =>
    words.every((word) => (row.searchText ??= fold(wordsOf(row).join(" "))).includes(word)),
  );
}

function showPage(list, rows, draw, start = 0) {
  const card = list.closest(".card");
  const end = Math.min(start + PAGE_SIZE, rows.length);
  const turn = (label, to) => {
    const go = () => {
      showPage(list, rows, draw, to);
      card.scrollIntoView();
    };
    return Object.assign(button("button", go, label), { disabled: to < 0 || to >= rows.length });
  };
  const range = `${whole(start + 1)}–${whole(end)} of ${whole(rows.length)}`;
  const turns = rows.length > PAGE_SIZE ? [turn("Previous", start - PAGE_SIZE), turn("Next", end)] : [];
  list.replaceChildren(...rows.slice(start, end).map(draw));
  card.querySelector(".pager").replaceChildren(html("span.quiet", end ? range : "Nothing found"), ...turns);
}
