import { getLoad } from "./api.js";
import { dailyTotals, loadChart, seriesOf, swatch } from "./charts.js";
import { html } from "./dom.js";
import * as format from "./format.js";
import { body, card, heading, jobLink, table, tile } from "./parts.js";

const { details, div, small, summary } = html;

export async function loadPage({ status }) {
  const load = await getLoad(status);
  const totals = dailyTotals(load);
  const peak = (counts) => Math.max(...counts);
  const peakDay = (counts) => format.weekday(load.days[counts.indexOf(peak(counts))]);
  const parts = (index) => load.jobs.filter((job) => job.counts[index] > 0)
    .map((job) => `${job.job} ${format.number(job.counts[index])}`).join(", ");
  return [
    heading("Load", "Work that is already set. What it will set in turn is not counted."),
    div({ class: "tiles" },
      tile("Rest of today", format.number(totals[0]), "Until midnight UTC"),
      tile("7 days", format.number(format.sum(totals.slice(0, 7))), "Including today"),
      tile("30 days", format.number(format.sum(totals)), format.counting(load.jobs.length, "job")),
      tile("Busiest day", format.number(peak(totals)), peakDay(totals))),
    card("Deadlines, runs and messages a day", body(loadChart(load, "tall"))),
    load.jobs.length > 0 && card("By job", table([
      ["Job", (job) => [swatch(seriesOf(load.jobs.indexOf(job))), jobLink(job.job)]],
      ["Busiest day", ({ counts }) =>
        [peakDay(counts), small(format.counting(peak(counts), "item"))]],
      ["30 days", (job) => format.number(job.total) + (job.capped ? "+" : ""), "number"],
    ], load.jobs)),
    details({ class: "card" }, summary("By day"), table([
      ["Day", (index) => format.weekday(load.days[index])],
      ["Jobs", parts, "long"],
      ["Total", (index) => format.number(totals[index]), "number"],
    ], [...load.days.keys()])),
  ];
}
