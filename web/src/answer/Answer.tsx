import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Wanted } from "../../generated/types.ts";
import { saveFile } from "../core/bytes.ts";
import { Button } from "../parts/Button.tsx";
import { Menu, type MenuItem } from "../parts/Menu.tsx";
import { Problems } from "../parts/Problems.tsx";
import { Tabs } from "../parts/Tabs.tsx";
import { downloadStudy } from "../study/arrivals.ts";
import { isBusy } from "./asker.ts";
import { AgainstPin, Details, Findings } from "./Findings.tsx";
import { Questions } from "./Questions.tsx";
import { Replay } from "./Replay.tsx";
import { pin, run, runAnyway, runNow } from "./run.ts";
import { Failure, Status } from "./Status.tsx";

const TABS = ["Findings", "Tables", "One fight", "Ask more"] as const;

export function Answer(): JSX.Element {
  const tab = useSignal<(typeof TABS)[number]>("Findings");
  return (
    <Tabs label="Answer" tabs={TABS} chosen={tab}>
      {tab.value === "One fight" ? (
        <Replay />
      ) : tab.value === "Ask more" ? (
        <Questions />
      ) : (
        <Results inFull={tab.value === "Tables"} />
      )}
    </Tabs>
  );
}

function downloads(hasResults: boolean): MenuItem[] {
  const item = (what: Wanted, words: string, help: string): MenuItem => ({
    words,
    help,
    pick: () => run.lead.call("download", { what }).then(saveFile),
  });
  if (!hasResults) return [{ words: "The study", help: "As it is written", pick: downloadStudy }];
  return [
    item("report", "The report", "One web page, with every chart and table"),
    item("sheets", "The CSV files", "Every figure, with results.json"),
    item("sheets_for_excel", "The CSV files, for Excel", "So that it reads accents and 1-1 rightly"),
    item("study", "The study", "The command line runs it to the same figures"),
  ];
}

function Results({ inFull }: { inFull: boolean }): JSX.Element {
  const { phase, view, isCurrent, problems, checked, opened, failure } = run.state.value;
  return (
    <>
      <Status asker={run}>
        {(phase === "stopped" || phase === "failed") && <Button onClick={runNow}>Run again</Button>}
        <Button disabled={!isCurrent} onClick={pin}>
          Pin
        </Button>
        <Menu label="Download" items={downloads(isCurrent)} />
      </Status>
      <div class="page">
        <Failure text={failure} />
        {phase === "held" && (
          <div class="banner">
            <p>This study is enormous. {opened?.enormous}</p>
            <Button look="main" onClick={runAnyway}>
              Run it anyway
            </Button>
          </div>
        )}
        <Problems problems={problems} of={checked} />
        {view && !isCurrent && !isBusy(phase) && (
          <p class="note">The answer below is to an earlier version of this study.</p>
        )}
        {view && (
          <div class={isCurrent ? "answer" : "answer stale"} inert={!isCurrent}>
            {!inFull && <AgainstPin view={view} />}
            {inFull ? <Details view={view} /> : <Findings view={view} />}
          </div>
        )}
      </div>
    </>
  );
}
