import { checkbox, form, submit } from "./actions.js";
import { get, path, send } from "./api.js";
import { html } from "./dom.js";
import * as format from "./format.js";
import { body, card, heading, row, table } from "./parts.js";

const { input, small } = html;

// `blank` is what an empty field means, where it may be left empty.
const PERKS = {
  messages: { label: "Messages a month", blank: "No limit" },
  calls: { label: "Calls a month", blank: "No limit" },
  call_minutes: { label: "Minutes a call" },
  nutrition_days: { label: "Days a nutrition plan is open", blank: "Lasting" },
  attachments: { label: "Attachments" },
  customised_plan: { label: "Customised plan" },
};
const FLAGS = {
  attachments: "When off, no tier may send attachments",
  rating_prompts: "When off, nobody is asked for a rating",
};

function control(tier, perk, value) {
  const { label = format.words(perk), blank } = PERKS[perk] ?? {};
  const named = { name: `${tier}.${perk}`, "aria-label": `${label}, ${format.words(tier)}` };
  return typeof value === "boolean"
    ? input({ ...named, type: "checkbox", checked: value })
    : input({ ...named, type: "number", min: 0, value, placeholder: blank, required: !blank });
}

export async function tiersPage() {
  const { tiers, flags } = await get("tiers");
  // Only what was edited is sent, so that another admin's change to something else is kept.
  async function save(fields) {
    let count = 0;
    for (const [tier, perks] of Object.entries(tiers)) {
      const changes = Object.entries(perks).map(([perk, old]) => {
        const text = fields[`${tier}.${perk}`];
        return [perk, typeof old === "boolean" ? Boolean(text) : text ? Number(text) : null];
      }).filter(([perk, value]) => value !== perks[perk]);
      if (changes.length === 0) continue;
      await send("PATCH", path`tiers/${tier}`, Object.fromEntries(changes));
      Object.assign(perks, Object.fromEntries(changes));
      count += changes.length;
    }
    for (const flag of Object.keys(flags).filter((flag) => Boolean(fields[flag]) !== flags[flag])) {
      await send("PUT", path`flags/${flag}`, { enabled: !flags[flag] });
      flags[flag] = !flags[flag];
      count += 1;
    }
    return count ? `Saved ${format.counting(count, "change")}.` : "Nothing was changed.";
  }
  const matrix = table([
    ["Perk", (perk) => PERKS[perk]?.label ?? format.words(perk)],
    ...Object.entries(tiers).map(([tier, perks]) =>
      [format.words(tier), (perk) => control(tier, perk, perks[perk])]),
  ], [...new Set([...Object.keys(PERKS), ...Object.keys(tiers.freemium)])]);
  return [
    heading("Tiers", "A change applies at once. An empty field sets no limit."),
    form(save,
      card(null, matrix),
      card("Flags, for every tier", body(Object.entries(flags).map(([name, checked]) =>
        checkbox([format.words(name), small(FLAGS[name])], { name, checked })))),
      row(submit("Save changes"))),
  ];
}
