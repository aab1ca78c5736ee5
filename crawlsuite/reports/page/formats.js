// Numbers, prices and times in words.

const numbers = (options) => new Intl.NumberFormat("en", options).format;
const whole = numbers({});
const cents = numbers({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const digits = numbers({ maximumSignificantDigits: 3 });
const signed = numbers({ style: "percent", signDisplay: "exceptZero" });
const signedTenths = numbers({ style: "percent", signDisplay: "exceptZero", maximumFractionDigits: 1 });
const exactly = numbers({ maximumSignificantDigits: 6 });

/** A small price keeps its digits. */
const decimal = (value) => (value < 1 && digits(value).length > 4 ? digits(value) : cents(value));
const percent = (share) => (Math.abs(share) < 0.1 ? signedTenths : signed)(share).replace("-", "−");
const dotted = (...parts) => parts.filter(Boolean).join(" · ");
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const money = (value, currency) => (value ? `${decimal(value)} ${currency ?? ""}`.trim() : "–");
const packOf = ({ price, currency, size }) => [price && money(price, currency), size].filter(Boolean).join(" for ");

const milliseconds = (time) => Date.parse(`${time.slice(0, 19).replace(" ", "T")}Z`);
const minuteOf = (time) => new Date(time).toISOString().slice(0, 16).replace("T", " ");
const checked = (time) => (time ? `checked ${time.slice(0, 16)} UTC` : "check time unknown");

const EDGES = [0.005, 0.05, 0.1, 0.2, 0.4]; // Below the first, a gap counts as the same price.

/** From -5, much cheaper, to 5, much dearer. */
const bandOf = (gap) => (gap == null ? null : Math.sign(gap) * EDGES.filter((e) => Math.abs(gap) >= e).length);
const sideOf = (gap) => (gap >= EDGES[0] ? "dearer" : gap <= -EDGES[0] ? "cheaper" : "level");

function standing(gap) {
  if (gap == null) return null;
  const side = sideOf(gap);
  return html(`small.${side}`, side === "level" ? "same as ours" : `we are ${percent(Math.abs(gap)).slice(1)} ${side}`);
}
