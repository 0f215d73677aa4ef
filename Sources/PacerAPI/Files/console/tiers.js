import { asking, button, checkbox, choice, field, form, submit } from "./actions.js";
import { get, path, send } from "./api.js";
import { html } from "./dom.js";
import * as format from "./format.js";
import { body, card, heading, row, table } from "./parts.js";

const { input, small } = html;

// `blank` is what an empty field means, where it may be left empty.
const PERKS = {
  name: { label: "Name", isText: true },
  price: { label: "Price to show", isText: true, blank: "None" },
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

let isEdited = false;
const noteEdit = () => (isEdited = true);

/** The rows of the matrix, by the name under which a change is sent. */
function rowsOf({ tiers, meters }) {
  const named = new Set(Object.values(tiers).flatMap(({ perks }) => Object.keys(perks)));
  return Object.entries({
    ...PERKS,
    ...Object.fromEntries(meters.map(({ meter, period }) =>
      [meter, { label: `${format.words(meter)} a ${period}`, blank: "No limit" }])),
    ...Object.fromEntries([...named].sort().map((perk) =>
      [`perk.${perk}`, { label: format.words(perk), isText: true, blank: "None" }])),
  });
}

function valueOf(tier, name) {
  if (!name.startsWith("perk.")) return tier[name];
  const value = tier.perks[name.slice("perk.".length)];
  return typeof value === "boolean" ? (value ? "yes" : "no") : value?.toString() ?? null;
}

function control(tier, [name, { label, blank, isText }], value) {
  const named = {
    name: `${tier}.${name}`, "aria-label": `${label}, ${format.words(tier)}`, oninput: noteEdit,
  };
  if (typeof value === "boolean") return input({ ...named, type: "checkbox", checked: value });
  const kind = isText ? { dir: "auto" } : { type: "number", min: 0 };
  return input({ ...named, ...kind, value, placeholder: blank, required: !blank });
}

/** Changes which rows or columns there are, so the page is drawn anew. */
const reshaping = (text, request, ...content) => button(`${text}…`, () => {
  if (isEdited) throw new Error("Save your changes first, or reload the page to drop them.");
  asking(text, text.split(" ")[0], async (fields) => {
    await send(...request(fields));
    dispatchEvent(new Event("redraw"));
    return "The matrix is changed.";
  }, content.map((make) => make()));
});

function shaping({ order, meters, flags }) {
  const tiers = order.map((tier) => [tier, format.words(tier)]);
  const key = (name) => () => field("Key, in Latin letters", { name });
  const removable = [
    ...order.slice(1).map((tier) => [path`tiers/${tier}`, `The tier ${tier}`]),
    ...meters.map(({ meter }) => [path`meters/${meter}`, `The meter ${meter}`]),
    ...Object.keys(flags).filter((flag) => !FLAGS[flag])
      .map((flag) => [path`flags/${flag}`, `The flag ${flag}`]),
  ];
  return [
    reshaping("Add a tier", (fields) => ["POST", "tiers", fields],
      key("tier"), () => choice("A copy of, and just above", "like", tiers, order.at(-1))),
    reshaping("Add a meter", (fields) => ["POST", "meters", fields], key("meter"),
      () => choice("Resets", "period", [["day", "Each day"], ["month", "Each month"]]),
      () => choice("At midnight", "anchor",
        [["utc", "In UTC"], ["local", "In the member's zone"]])),
    reshaping("Add a perk",
      ({ perk, tier, value }) => ["PATCH", path`tiers/${tier}`, { [`perk.${perk}`]: value }],
      key("perk"), () => choice("For the tier", "tier", tiers, order.at(-1)),
      () => field("Yes, no, a number or text", { name: "value", value: "yes" })),
    reshaping("Add a flag", ({ flag }) => ["PUT", path`flags/${flag}`, { enabled: false }],
      key("flag")),
    reshaping("Retire one", ({ what }) => ["DELETE", what],
      () => choice("What", "what", removable)),
  ];
}

export async function tiersPage() {
  const matrix = await get("tiers");
  const { tiers, order, flags } = matrix;
  const rows = rowsOf(matrix);
  isEdited = false;
  const saved = Object.fromEntries(order.map((tier) =>
    [tier, Object.fromEntries(rows.map(([name]) => [name, valueOf(tiers[tier], name)]))]));
  // Only what was edited is sent, so that another admin's change to something else is kept.
  async function save(fields) {
    let count = 0;
    for (const [tier, old] of Object.entries(saved)) {
      const changes = rows.map(([name, { isText }]) => {
        const text = fields[`${tier}.${name}`];
        if (typeof old[name] === "boolean") return [name, Boolean(text)];
        return [name, text ? (isText ? text : Number(text)) : null];
      }).filter(([name, value]) => value !== old[name]);
      if (changes.length === 0) continue;
      await send("PATCH", path`tiers/${tier}`, Object.fromEntries(changes)).catch((problem) => {
        const before = count ? "Earlier columns are saved, but " : "";
        problem.message = `${before}${format.words(tier)} is not saved: ${problem.message}`;
        throw problem;
      });
      Object.assign(old, Object.fromEntries(changes));
      count += changes.length;
    }
    for (const flag of Object.keys(flags).filter((flag) => Boolean(fields[flag]) !== flags[flag])) {
      await send("PUT", path`flags/${flag}`, { enabled: !flags[flag] });
      flags[flag] = !flags[flag];
      count += 1;
    }
    isEdited = false;
    return count ? `Saved ${format.counting(count, "change")}.` : "Nothing was changed.";
  }
  return [
    heading("Tiers", "A change applies at once. An empty field sets no limit.", shaping(matrix)),
    form(save,
      card(null, table([
        ["Perk", ([, { label }]) => label],
        ...order.map((tier) =>
          [format.words(tier), (entry) => control(tier, entry, saved[tier][entry[0]])]),
      ], rows)),
      card("Flags, for every tier", body(Object.entries(flags).map(([name, checked]) =>
        checkbox([format.words(name), small(FLAGS[name])], { name, checked, oninput: noteEdit })))),
      row(submit("Save changes"))),
  ];
}
