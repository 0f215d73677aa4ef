// A Pacer sandbox for node:test. Copy this file beside your tests, and call usePacer() inside a
// describe(). Each test gets a running daemon, with the store as it was at the start.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before } from "node:test";

const BINARY = process.env.PACER ?? "pacer";
const START = "2027-01-10T12:00:00Z";

// `prepare(path)` may create your own tables, and `options` add your --config and --jobs.
export function usePacer({ prepare = () => {}, options = ["--config", devNull] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "pacer-"));
  const database = join(folder, "test.db");
  const common = ["--db", database, ...options];
  let adminKey, daemon, closed;

  const pacer = {
    database,
    // Runs a command, and returns its JSON.
    run: (...words) => JSON.parse(execFileSync(BINARY, [...common, ...words, "--json"])),
    // Calls the API with an admin key.
    async call(method, path, body) {
      const headers = { Authorization: `Bearer ${adminKey}` };
      const request = { method, headers, body: JSON.stringify(body) };
      const response = await fetch(pacer.url + path, request);
      if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
      return response.json();
    },
    // Moves the clock, as by "2h", and returns once all that is due has been done.
    async advance(span = "0") {
      return (await pacer.call("POST", "/v1/admin/clock", { advance: span })).now;
    },
    // The messages that have gone out, oldest first.
    async sent() {
      await pacer.advance();
      return (await pacer.call("GET", "/v1/admin/inbox?limit=1000")).items;
    },
  };

  before(async () => {
    await prepare(database);
    pacer.run("init", "--sandbox", "--now", START);
    pacer.serviceKey = pacer.run("keys", "create", "app", "--role", "service").key;
    adminKey = pacer.run("keys", "create", "tests", "--role", "admin").key;
    const serve = [...common, "serve", "--listen", "127.0.0.1:0"];
    daemon = spawn(BINARY, serve, { stdio: ["ignore", "pipe", "inherit"] });
    closed = once(daemon, "close");
    for await (const line of createInterface({ input: daemon.stdout })) {
      pacer.url = JSON.parse(line).url;
      break;
    }
    daemon.stdout.resume();
    await pacer.call("POST", "/v1/admin/snapshot");
  });
  afterEach(() => pacer.call("POST", "/v1/admin/reset"));
  after(async () => {
    daemon?.kill();
    await closed;
    rmSync(folder, { recursive: true });
  });
  return pacer;
}
