import { pathToFileURL } from "node:url";
import { defineConfig } from "@playwright/test";
import { launchOptions } from "../playwright.config.ts";

export default defineConfig({
  outputDir: "../test-results",
  reporter: "list",
  workers: 1,
  timeout: 900_000,
  expect: { timeout: 300_000 },
  use: { launchOptions, baseURL: pathToFileURL("dist/hitdice.html").href },
});
