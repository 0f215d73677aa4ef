import { html, svg } from "./dom.js";
import * as format from "./format.js";
import { empty } from "./parts.js";

const { div, figure, li, span, ul } = html;
const percent = (share) => `${(share * 100).toFixed(3)}%`;

/** A bar in slot `index` of `count`, between two shares of the height. */
const bar = (index, count, [low, high], kind, title) =>
  svg.rect({
    class: kind, rx: 1.5, x: percent((index + 0.12) / count), width: percent(0.76 / count),
    y: percent(1 - high), height: percent(high - low),
  }, title && svg.title(title));

/** Ticks are `[share, text]`, and keys are `[class, text]`. */
const plot = ({ summary, across, up, keys, kind = "" }, shapes) =>
  figure(
    div({ class: `plot ${kind}` }, svg.svg({ role: "img", "aria-label": summary },
      up.map(([share, text]) => {
        const y = percent(1 - share);
        return [
          svg.line({ x1: 0, x2: "100%", y1: y, y2: y }),
          svg.text({ x: -8, y, dy: 4, "text-anchor": "end" }, text),
        ];
      }),
      across.map(([share, text, anchor = "middle"]) =>
        svg.text({ x: percent(share), y: "100%", dy: 18, "text-anchor": anchor }, text)),
      shapes)),
    ul({ class: "legend" }, keys.map(([kind, text]) => li(swatch(kind), text))));

export const swatch = (kind) => span({ class: `swatch ${kind}` });

// Lateness runs from milliseconds to days, so its scale is logarithmic.
const LATENESS_TICKS = [10, 1000, 60_000, 3_600_000, 86_400_000, 2_592_000_000];
const LATE = 60_000;
const height = (late, top) => Math.min(1, Math.max(0.04, Math.log1p(late) / Math.log1p(top)));
const started = (runs) => runs.filter((run) => run.started_at).reverse();
const kindOf = (run) =>
  run.state === "failed" ? "series-failed" : format.lateness(run) > LATE ? "series-2" : "series-0";

export function latenessInWords(runs) {
  const sorted = started(runs).map(format.lateness).sort((a, b) => a - b);
  if (sorted.length === 0) return null;
  const median = sorted[Math.floor((sorted.length - 1) / 2)];
  return `Median ${format.span(median)}, worst ${format.span(sorted.at(-1))}`;
}

const describe = (runs) =>
  `Lateness of the last ${format.counting(started(runs).length, "run")}. ${latenessInWords(runs)}.`;

/** Takes runs newest first, as the API lists them. */
export function latenessChart(runs) {
  const shown = started(runs);
  if (shown.length === 0) return empty("Nothing has run yet.");
  const worst = Math.max(1000, ...shown.map(format.lateness));
  const top = LATENESS_TICKS.find((tick) => tick >= worst) ?? worst;
  const slots = Math.max(shown.length, 20);
  const ticks = [0, ...LATENESS_TICKS].filter((tick) => tick <= top);
  const edge = (run, share, anchor) => [share, format.minute(run.started_at), anchor];
  return plot({
    summary: describe(runs),
    up: ticks.map((tick) => [tick && height(tick, top), tick ? format.span(tick) : "0"]),
    across: [edge(shown[0], 0, "start"), edge(shown.at(-1), shown.length / slots, "end")]
      .slice(0, shown.length < 16 ? 1 : 2),
    keys: [["series-0", "Within a minute"], ["series-2", "Later"], ["series-failed", "Failed ×"]],
  }, shown.map((run, index) => {
    const late = format.lateness(run);
    const title = `${run.job}, ${format.minute(run.started_at)}: ${run.state}, ` +
      `${format.span(late)} late`;
    const share = height(late, top);
    const above = { x: percent((index + 0.5) / slots), y: percent(1 - share), dy: -3 };
    // The cross says "failed" to someone who cannot tell the colours apart.
    return [
      bar(index, slots, [0, share], kindOf(run), title),
      run.state === "failed" && svg.text({ ...above, "text-anchor": "middle" }, "×"),
    ];
  }));
}

/** All sparklines share one scale, up to an hour, so that rows can be compared. */
export function sparkline(runs, slots) {
  const shown = started(runs);
  return shown.length > 0 && svg.svg({ class: "spark", role: "img", "aria-label": describe(runs) },
    svg.title(describe(runs)),
    svg.line({ x1: 0, x2: "100%", y1: "100%", y2: "100%" }),
    shown.map((run, index) => bar(
      slots - shown.length + index, slots,
      [0, Math.max(0.1, height(format.lateness(run), 3_600_000))], kindOf(run))));
}

const NAMED_SERIES = 5;
export const seriesOf = (rank) => `series-${Math.min(rank, NAMED_SERIES)}`;

const totalsOf = (days, jobs) =>
  days.map((_, index) => format.sum(jobs.map((job) => job.counts[index])));

export const dailyTotals = (load) => totalsOf(load.days, load.jobs);

export function loadChart({ days, jobs }, kind) {
  if (jobs.length === 0) return empty("Nothing is set for the coming 30 days.");
  const rest = jobs.slice(NAMED_SERIES);
  const series = jobs.slice(0, NAMED_SERIES);
  if (rest.length > 0) series.push({ job: "others", counts: totalsOf(days, rest) });
  const totals = totalsOf(days, jobs);
  const peak = Math.max(...totals);
  const magnitude = 10 ** Math.max(0, Math.floor(Math.log10(peak / 4)));
  const step = [1, 2, 5, 10].map((factor) => factor * magnitude).find((step) => step * 4 >= peak);
  const steps = Math.ceil(peak / step);
  const column = (day, index) => {
    let level = 0;
    return svg.g(series.map(({ job, counts: { [index]: count } }, rank) => count > 0 && bar(
      index, days.length, [level, (level += count / (step * steps))], seriesOf(rank),
      `${format.weekday(day)}: ${job}, ${format.counting(count, "item")}`)));
  };
  return plot({
    kind,
    summary: `${format.counting(format.sum(totals), "item")} over ${days.length} days. The ` +
      `busiest is ${format.weekday(days[totals.indexOf(peak)])}, with ${format.number(peak)}.`,
    up: Array.from({ length: steps + 1 }, (_, tick) => [tick / steps, format.compact(tick * step)]),
    across: days.map((day, index) => [(index + 0.5) / days.length, format.day(day)])
      .filter((_, index) => index % 7 === 0),
    keys: series.map(({ job }, rank) => [seriesOf(rank), job]),
  }, days.map(column));
}
