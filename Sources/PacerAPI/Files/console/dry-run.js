import { dialog, toast } from "./actions.js";
import { ask, path } from "./api.js";
import { html } from "./dom.js";
import * as format from "./format.js";
import { exactly, facts, table } from "./parts.js";

const { h3, p, pre } = html;
const VERBS = { insert: "added", update: "changed", delete: "deleted" };

/** A whole row, or its first column and what would change in it. */
function describe({ before, after }) {
  return Object.entries(after ?? before).flatMap(([name, value], index) => {
    const [old, now] = [before?.[name], value].map(format.plain);
    if (before && after && old !== now) return `${name} ${old} → ${now}`;
    return (before && after ? index === 0 : value != null) ? `${name} ${now}` : [];
  }).join(", ");
}

const counts = (title, byName) => Object.keys(byName).length > 0 && [h3(title), facts(byName)];

export async function dryRun(name) {
  toast(`Trying ${name} on a copy of the store…`, "busy");
  const report = await ask(path`jobs/${name}/dry-run`);
  toast(null);
  dialog(`Dry run of ${name}`, [
    p({ class: "notice busy" }, `As of ${exactly(report.now)}. Nothing was kept or sent.`),
    table([
      ["Job", (job) => job.job],
      ["Result", (job) => job.result, "long"],
      ["Items", (job) => job.items, "number"],
    ], report.jobs, "Nothing is due, so a run would change nothing."),
    counts("Events", report.events),
    counts("Messages", report.sent),
    report.set_aside > 0 && p({ class: "notice warn" },
      `${format.counting(report.set_aside, "row")} would be set aside.`),
    report.changes.map((change) => [
      h3(`${change.table}: ${format.counting(change.rows, "row")} ${VERBS[change.change]}`),
      change.sample.length > 0 && pre(change.sample.map(describe).join("\n")),
    ]),
  ]);
}
