// Every time is shown in UTC, and measured from the store's clock, which may be a fake one.

let now = Date.now();

export function setNow(time) {
  now = Date.parse(time);
}

const formatter = (options) => {
  const format = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...options });
  return (time) => format.format(new Date(time));
};
const DAY = { day: "numeric", month: "short" };
const MINUTE = { ...DAY, hour: "2-digit", minute: "2-digit" };

export const day = formatter(DAY);
export const weekday = formatter({ ...DAY, weekday: "short" });
export const minute = formatter(MINUTE);
export const second = formatter({ ...MINUTE, year: "numeric", second: "2-digit" });
export const fullTime = formatter({ ...MINUTE, weekday: "short", year: "numeric" });

export const number = (value) => value.toLocaleString("en");
export const compact = (value) => value.toLocaleString("en", { notation: "compact" });
export const counting = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const words = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
export const plain = (value) => (typeof value === "string" ? value : JSON.stringify(value));
export const sum = (values) => values.reduce((total, value) => total + value, 0);

const UNITS = [[86_400_000, "d"], [3_600_000, "h"], [60_000, "min"], [1000, "s"], [1, "ms"]];

export function span(milliseconds) {
  const [size, unit] = UNITS.find(([size]) => milliseconds >= size) ?? UNITS.at(-1);
  return `${Math.round(milliseconds / size)}\u00a0${unit}`;
}

export function relative(time) {
  const distance = Date.parse(time) - now;
  if (Math.abs(distance) < 1000) return "now";
  return distance > 0 ? `in ${span(distance)}` : `${span(-distance)} ago`;
}

export const between = (start, end) =>
  start && end ? Math.max(0, Date.parse(end) - Date.parse(start)) : null;

/** Null for a run that has not started. */
export const lateness = (run) => between(run.scheduled_at, run.started_at);
