// The workbench as a user handles it, and the command line to hold it to.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { deflateSync } from "node:zlib";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { unzipSync } from "fflate";

/** One blow each way, and any hit kills. The party strikes first, and hits on 8 rolls of 20. */
export const DUEL: string = `title = "A duel"
fights = 2000
combat = { initiative = "party-first", max_rounds = 1 }
party = [{ name = "A", hp = 1, attack_bonus = 0, attacks = [{ damage = 1 }] }]
monsters = [{ name = "B", hp = 1, aac = 13, attacks = [{ damage = 1 }] }]
`;

export const SKIRMISH: string = `# My own note.
title = "A skirmish"
fights = 500

[[party]]
class = "fighter" # the usual kit
count = 2

[[monsters]]
kind = "orc"
count = 3

[metrics]
unhurt = "not any(all_party where it.hp < it.max_hp)"
`;

/** The text of a shipped study, with so many fights in place of its own size. */
export function shipped(name: string, fights: number): string {
  const text = readFileSync(`../scenarios/${name}.toml`, "utf8");
  return `fights = ${fights}\n${text.replace(/^(fights|precision|max_fights) = .*\n/gm, "")}`;
}

export type Download = { name: string; bytes: Buffer };

export function codeOf(text: string, beside: Record<string, string> = {}): string {
  const files = {
    scenario: { name: "study.toml", text },
    beside: Object.entries(beside).map(([name, text]) => ({ name, text })),
  };
  return `hitdice-1.${deflateSync(JSON.stringify(files)).toString("base64url")}Z`;
}

export class Bench {
  readonly answer: Locator;
  readonly dialog: Locator;

  constructor(
    readonly page: Page,
    readonly address: string,
  ) {
    this.answer = page.getByRole("region", { name: "The answer" });
    this.dialog = page.getByRole("dialog");
  }

  async open(text?: string, beside?: Record<string, string>): Promise<void> {
    await this.page.goto(text === undefined ? this.address : `${this.address}#${codeOf(text, beside)}`);
  }

  section(name: string): Locator {
    return this.page.getByRole("region", { name, exact: true });
  }

  async press(name: string | RegExp, within: Page | Locator = this.page): Promise<void> {
    await within.getByRole("button", { name, exact: true }).click();
  }

  async tab(name: string): Promise<void> {
    await this.page.getByRole("tab", { name }).click();
  }

  async reaches(phase: string): Promise<void> {
    await expect(this.answer.locator(".status")).toHaveAttribute("data-phase", phase);
  }

  /** Waits for a finished answer that has this in it. */
  async answers(text: string | RegExp): Promise<void> {
    await expect(this.answer.locator(".answer:not(.stale)")).toContainText(text);
    await this.reaches("done");
  }

  /** The open study's scenario, as it is saved. */
  text(): Promise<string> {
    return this.page.evaluate(() => {
      const saved = localStorage.getItem(`hitdice.study.${sessionStorage.getItem("hitdice.last")}`);
      return JSON.parse(saved ?? "null")?.files.scenario.text;
    });
  }

  async holds(text: string): Promise<void> {
    await expect.poll(() => this.text()).toContain(text);
  }

  async download(...buttons: (string | RegExp)[]): Promise<Download> {
    const arriving = this.page.waitForEvent("download");
    for (const button of buttons) await this.press(button);
    const file = await arriving;
    return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
  }
}

export function unzipped({ name, bytes }: Download): Record<string, Buffer> {
  if (!name.endsWith(".zip")) return { [name]: bytes };
  return Object.fromEntries(Object.entries(unzipSync(bytes)).map(([name, file]) => [name, Buffer.from(file)]));
}

/** Runs the command line in a folder of these files, and gives a reader of that folder. */
export function commandLine(files: Record<string, Buffer | string>, ...words: string[]): (name: string) => string {
  const cwd = mkdtempSync(join(tmpdir(), "hitdice-"));
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), bytes);
  }
  execFileSync(resolve(process.env.HITDICE ?? "../target/debug/hitdice"), words, { cwd, stdio: "pipe" });
  return (name) => readFileSync(join(cwd, name), "utf8");
}

/** Every test also holds the page to raising no error and asking the network for nothing. */
export const test = base.extend<{ bench: Bench }>({
  bench: async ({ page, context, baseURL }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on(
      "request",
      (request) =>
        /^(blob|data):/.test(request.url()) || request.url().startsWith(`${baseURL}`) || faults.push(request.url()),
    );
    await use(new Bench(page, `${baseURL}`));
    expect(faults).toEqual([]);
  },
});
