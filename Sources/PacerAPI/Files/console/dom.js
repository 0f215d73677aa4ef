// Elements are only ever built here, and a string only ever becomes a text node.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

/** Flattens children, and leaves out those that a condition turned into nothing. */
export const present = (children) =>
  children.flat(Infinity).filter((child) => child != null && child !== false);

const builders = (create) =>
  new Proxy({}, {
    get: (_, tag) => (...parts) => {
      const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
      return fill(create(tag), attributes, parts);
    },
  });

/** `html.p({class: "muted"}, "Some ", html.b("text"))`. The attributes may be left out. */
export const html = builders((tag) => document.createElement(tag));
export const svg = builders((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

const CIRCLE = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";
const ICONS = {
  overview: "M4 4h7v9H4zM15 4h5v5h-5zM15 13h5v7h-5zM4 17h7v3H4z",
  jobs: `${CIRCLE}M12 7v5l3 2`,
  runs: "M4 5h16v14H4zM8 10l3 2-3 2M13 15h3",
  load: "M5 20v-7M10 20V5M15 20v-10M20 20v-4",
  outbox: "M3 6h18v12H3zM3 7l9 7 9-7",
  members: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4 20c1-6 15-6 16 0",
  ratings: "M12 4l2.5 5.2 5.5.8-4 4 1 5.6-5-2.7-5 2.7 1-5.6-4-4 5.5-.8z",
  suppressions: `${CIRCLE}M6 6l12 12`,
  stuck: "M4 13l3-8h10l3 8v6H4zM4 13h5l1 2h4l1-2h5",
  tiers: "M12 4l9 5-9 5-9-5zM3 14l9 5 9-5",
  audit: "M6 3h12v18H6zM9 8h6M9 12h6M9 16h3",
  theme: `${CIRCLE}M12 3v18M12 8l5-3M12 13l8-5M12 18l9-6`,
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
  fine: `${CIRCLE}M8 12l3 3 5-6`,
  alert: "M12 4l9 16H3zM12 10v4M12 17v.1",
};

export const icon = (name) =>
  svg.svg({ class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg.path({ d: ICONS[name] }));
