// Prints the page's rows for the table of `cargo bench`. HITDICE names a release build.

import type { Page } from "@playwright/test";
import { Bench, commandLine, shipped, test } from "../tests/bench.ts";

const FIGHTS = { werewolf: 30_000, "dungeon-party": 30_000, "keyed-dungeon": 6000 };
const TRIES = 3;

type Timed = Window & { times?: { began: number; first?: number; done?: number } };

/** Milliseconds from an edit to its first chart, and to its last. They are taken inside the page. */
async function timed(page: Page, seed: number): Promise<{ first: number; done: number }> {
  await page.evaluate(() => {
    const times: Timed["times"] = { began: Number.NaN };
    Object.assign(window, { times });
    addEventListener("input", () => Object.assign(times, { began: performance.now() }), { once: true, capture: true });
    let wasStale = false;
    const observer = new MutationObserver(() => {
      const [isStale, taken] = [document.querySelector(".stale") !== null, performance.now() - times.began];
      wasStale ||= isStale;
      if (!wasStale || isStale) return;
      times.first ??= taken;
      if (!document.querySelector("[data-phase=done]")) return;
      times.done = taken;
      observer.disconnect();
    });
    observer.observe(document.body, { subtree: true, attributes: true });
  });
  await page.getByLabel("Seed").fill(`${seed}`);
  const times = await page.waitForFunction(() => (window as Timed).times?.done && (window as Timed).times, null, {
    polling: 500,
  });
  return (await times.jsonValue()) as { first: number; done: number };
}

for (const [name, fights] of Object.entries(FIGHTS)) {
  test(name, async ({ browser, baseURL }) => {
    const text = shipped(name, fights);
    const best = { native: Infinity, one: Infinity, two: Infinity, first: Infinity };
    for (const [which, cores] of [
      ["one", 1],
      ["two", 2],
    ] as const) {
      const bench = new Bench(await browser.newPage(), `${baseURL}`);
      await bench.page.addInitScript(
        (value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }),
        cores,
      );
      await bench.open(text);
      await bench.reaches("done");
      for (let seed = 2; seed < 2 + TRIES; seed++) {
        const { first, done } = await timed(bench.page, seed);
        best[which] = Math.min(best[which], done);
        if (cores === 2) best.first = Math.min(best.first, first);
      }
      await bench.page.close();
    }
    for (let seed = 2; seed < 2 + TRIES; seed++) {
      const began = performance.now();
      commandLine({ "study.toml": text }, "run", "study.toml", "--threads", "1", "--no-charts", "--seed", `${seed}`);
      best.native = Math.min(best.native, performance.now() - began);
    }
    const [one, two] = [best.native / best.one, best.one / best.two].map((ratio) => ratio.toFixed(2));
    const work = `| the workbench, \`${name}\`:`;
    console.log(`${work} one worker against a native thread | ${one} | 0.65 or more |`);
    console.log(`${work} two workers against one; the first chart | ${two}; ${best.first.toFixed(0)} ms | |`);
  });
}
