// Calls to the daemon. It fires "signed-out" and "changed" on the window for the shell to follow.

let csrfToken = "none";
let load = null;
let role = null;

/** Otherwise it is the support desk, which is shown only what it may do. */
export const isAdmin = () => role === "admin";

class Problem extends Error {
  constructor(status, { code, title, detail }) {
    super(detail ? detail[0].toUpperCase() + detail.slice(1) : title);
    Object.assign(this, { status, code, title });
  }
}

async function call(method, path, body) {
  const headers = { "X-CSRF-Token": csrfToken, "Accept-Language": "en" };
  const response = await fetch(path, { method, headers, body }).catch(() => {
    throw new Problem(0, { title: "The daemon does not answer." });
  });
  if (response.ok) return response.status === 204 ? null : response.json();
  // A proxy in front may answer with a page of its own.
  const fallback = { title: `The server answered ${response.status}.` };
  throw new Problem(response.status, await response.json().catch(() => fallback));
}

export const endsAccess = (problem) => problem.status === 401 || problem.code === "not_admin";

/** A `path` is under /v1/admin, unless it starts with a slash. */
async function admin(method, path, body) {
  const whole = path.startsWith("/") ? path : `/v1/admin/${path}`;
  try {
    return await call(method, whole, body && JSON.stringify(body));
  } catch (problem) {
    if (endsAccess(problem)) dispatchEvent(new Event("signed-out"));
    // A sign-in in another tab has replaced the cookie, and the next try needs its token.
    if (problem.code === "csrf_failed") await session("GET");
    throw problem;
  }
}

/** A tag for paths and links, which keeps each value inside its own segment. */
export const path = (parts, ...values) =>
  String.raw({ raw: parts }, ...values.map(encodeURIComponent));

export function query(fields) {
  const text = String(new URLSearchParams(Object.entries(fields).filter(([, value]) => value)));
  return text && `?${text}`;
}

export const get = (path, fields = {}) => admin("GET", path + query(fields));

/** A POST that changes nothing. */
export const ask = (path) => admin("POST", path);

export async function send(method, path, body) {
  const answer = await admin(method, path, body);
  load = null;
  dispatchEvent(new Event("changed"));
  return answer;
}

/** Kept for a minute by either clock, since it counts every deadline of a month. */
export async function getLoad({ now }) {
  const ages = load && [performance.now() - load.at, Date.parse(now) - Date.parse(load.answer.now)];
  if (!ages || ages.some((age) => Math.abs(age) > 60_000)) {
    load = { answer: await get("load"), at: performance.now() };
  }
  return load.answer;
}

export async function session(method, fields) {
  const answer = await call(method, "/admin/session", fields && new URLSearchParams(fields));
  csrfToken = answer?.csrf_token ?? "none";
  role = answer?.role;
  return answer;
}
