import { expect } from "@playwright/test";
import { commandLine, DUEL, SKIRMISH, shipped, test, unzipped } from "./bench.ts";

const LONG: string = SKIRMISH.replace("fights = 500", "fights = 90_000_000");

test("a run sharpens, stops, and downloads as a study that the command line runs to the same bytes", async ({
  bench,
}) => {
  await bench.open(`${LONG}\n[rules]\nmine = true\n`, { "rules/mine.toml": 'on_attack = "to_hit += 1"' });
  const status = bench.answer.locator(".status p");
  await expect(status).toContainText(/Sharpening [\d,]+ fights/);
  await expect(status).not.toHaveText(await status.innerText());
  await expect(bench.answer.getByRole("progressbar")).toBeAttached();
  await bench.press("Stop");
  await bench.reaches("stopped");
  const sheets = unzipped(await bench.download("Download", /^The CSV files Every/));
  const study = unzipped(await bench.download("Download", /^The study/));
  const theirs = commandLine(study, "run", "study.toml", "--out", "out", "--no-charts");
  expect(sheets["summary.csv"]?.toString()).toBe(theirs("out/summary.csv"));
});

test("a precision typed in place of the fights sizes each sweep point, as the command line does", async ({
  bench,
  page,
}) => {
  await bench.open(`${DUEL}sweep."monsters.B.aac" = [13, 20, 21]\n`);
  await bench.answers("2,000 fights");
  await page.getByLabel("Precision").fill("1%");
  await bench.answers("within ±1.0 points");
  await expect(page.getByLabel("Fights", { exact: true })).toHaveValue("");
  await expect(bench.answer.locator(".status p")).toContainText(/[\d,]+ to [\d,]+ fights/);
  const sheets = unzipped(await bench.download("Download", /^The CSV files Every/));
  const study = unzipped(await bench.download("Download", /^The study/));
  const theirs = commandLine(study, "run", "study.toml", "--out", "out", "--no-charts");
  for (const file of ["summary.csv", "comparison.csv"]) expect(sheets[file]?.toString()).toBe(theirs(`out/${file}`));
});

for (const name of ["werewolf", "keyed-dungeon", "weapon-survival", "two-games"]) {
  test(`${name} gives the command line's files, byte for byte`, async ({ bench }) => {
    const text = shipped(name, 150);
    await bench.open(text);
    await bench.answers("150 ");
    const theirs = commandLine({ "study.toml": text }, "run", "study.toml", "--out", "out");
    const chart = bench.answer.getByRole("button", { name: /as SVG$/ }).first();
    const ours = {
      ...unzipped(await bench.download("Download", /^The CSV files Every/)),
      ...unzipped(await bench.download((await chart.getAttribute("aria-label")) ?? "")),
    };
    expect(Object.keys(ours)).toEqual(expect.arrayContaining(["summary.csv", "combatants.csv"]));
    for (const [file, bytes] of Object.entries(ours).filter(([file]) => file !== "results.json")) {
      expect(bytes.toString(), file).toBe(theirs(`out/${file}`));
    }
    expect((await bench.download("Download", /^The report/)).bytes.toString()).toBe(theirs("out/report.html"));
  });
}

test("a chart downloads as a PNG twice its size", async ({ bench }) => {
  await bench.open(DUEL);
  await bench.answers("2,000 fights");
  const { bytes } = await bench.download("Download win_rate as PNG");
  expect([bytes.toString("latin1", 1, 4), bytes.readUInt32BE(16)]).toEqual(["PNG", 1800]);
});

test("an old answer never passes for the new one's", async ({ bench, page }) => {
  await bench.open(SKIRMISH);
  await bench.answers(/3 orcs/i);
  await bench.section("Monsters").getByLabel("How many").fill("lots");
  await bench.reaches("refused");
  await expect(bench.answer.locator(".answer")).toHaveAttribute("inert");
  await expect(bench.answer).toContainText("an earlier version");
  await expect(page.getByRole("button", { name: "Pin" })).toBeDisabled();
});

test("later results are shown against a pinned one", async ({ bench, page }) => {
  await bench.open(SKIRMISH);
  await bench.answers("500 fights");
  await bench.press("Pin");
  await page.getByLabel("Level").fill("6");
  await expect(bench.section("Against the pinned result")).toContainText("The win rate rose from");
  await bench.press("Unpin");
  await expect(bench.section("Against the pinned result")).toBeHidden();
});

test("a total party kill is told blow by blow", async ({ bench, page }) => {
  await bench.open(DUEL);
  await bench.tab("One fight");
  await page.getByLabel("Tell").selectOption("tpk");
  await bench.answers(/A attacks B.*a miss.*B attacks A.*a hit/s);
});

test("each further question gets its answer", async ({ bench, page }) => {
  const ask = async (question: string, fields: Record<string, string> = {}): Promise<void> => {
    await page.getByLabel(question).check();
    for (const [label, text] of Object.entries(fields))
      await bench.answer.getByLabel(label, { exact: true }).fill(text);
    await bench.press("Ask");
  };
  await bench.open(DUEL);
  await bench.tab("Ask more");
  await ask("What are the exact odds?");
  await bench.answers(/40\.0+%|40%/);
  await ask("What do these dice roll?", { Dice: "2d6", Against: "" });
  await bench.answers(/7 +16\.67%/);

  await bench.open(
    `${SKIRMISH}\n[[variant]]\nname = "plain"\n[[variant]]\nname = "keen"\nparty.fighter.attack_bonus = 2\n`,
  );
  await expect(page.getByLabel("Your question")).toHaveValue("A skirmish");
  const study = { "study.toml": await bench.text() };
  const sameAs = async (file: string, ...words: string[]): Promise<void> => {
    const ours = unzipped(await bench.download("Download the files"));
    expect(ours[file]?.toString()).toBe(commandLine(study, ...words, "--out", "out")(`out/${file}`));
  };
  await ask("How many make an even fight?", { Over: "1..6" });
  await sameAs("solve.csv", "solve", "study.toml", "--vary", "monsters.orc.count=1..6");
  await ask("What is each variant worth?");
  await sameAs("worth.csv", "worth", "study.toml");
  await ask("How tough is a monster");
  await sameAs("ratings.csv", "rate", "orc", "--scenario", "study.toml", "--precision", "2%");
  await ask("against all comers", { "Monsters, with ; between": "orc; ogre" });
  await sameAs("gauntlet.csv", "gauntlet", "study.toml", "--monster", "orc", "--monster", "ogre", "--levels", "1..3");
});

test("an enormous study asks before it runs", async ({ bench }) => {
  await bench.open(SKIRMISH.replace("fights = 500", "fights = 900_000_000_000"));
  await bench.reaches("held");
  await bench.press("Run it anyway");
  await expect(bench.answer).toContainText("Sharpening");
});

test("a worker that is stuck in one fight is replaced when the study changes", async ({ bench, page }) => {
  const endless =
    'rules.slow = true\ndefine.slow.on_round_start = "repeat 1000 { repeat 1000 { self.hp += d2 - d2 + 1 - 1 } }"';
  await bench.open(`${DUEL.replace("max_rounds = 1", "max_rounds = 100000, drill = true")}${endless}`);
  await bench.reaches("working");
  await bench.tab("Text");
  await page.getByRole("textbox", { name: /^The text/ }).fill(DUEL);
  await bench.answers("2,000 fights");
});

test("workers that fail are replaced, and nothing is lost", async ({ bench, page }) => {
  await bench.open(LONG);
  await expect(bench.answer).toContainText("Sharpening");
  const exhaust = (): void => {
    TextEncoder.prototype.encodeInto = TextDecoder.prototype.decode = (): never => {
      throw new RangeError("out of memory");
    };
  };
  await Promise.all(page.workers().map((worker) => worker.evaluate(exhaust).catch(() => {})));
  await expect(bench.answer.getByRole("alert")).toContainText("was replaced");
  expect(await bench.text()).toBe(LONG);
  await expect(async () => {
    await bench.press("Run again");
    await expect(bench.answer).toContainText("Sharpening", { timeout: 5000 });
  }).toPass();
});
