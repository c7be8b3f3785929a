import type { ComponentChildren, JSX } from "preact";
import { Button } from "../parts/Button.tsx";
import { type Asked, type Asker, isBusy } from "./asker.ts";

const PHASES: Record<Asked["phase"], string> = {
  idle: "",
  checking: "Checking",
  held: "Waiting",
  working: "Fighting",
  done: "Done",
  stopped: "Stopped",
  refused: "Cannot run",
  failed: "Failed",
};

/** How far a question has got, and a way to stop it. */
export function Status({ asker, children }: { asker: Asker; children?: ComponentChildren }): JSX.Element {
  const { phase, view, isCurrent } = asker.state.value;
  return (
    <div class="status" data-phase={phase}>
      <p>
        <b role="status">{phase === "working" && isCurrent ? "Sharpening" : PHASES[phase]}</b>{" "}
        {isCurrent && view?.sample}
      </p>
      {isBusy(phase) && <Button onClick={() => asker.stop()}>Stop</Button>}
      {children}
      {isBusy(phase) && <Progress asker={asker} />}
    </div>
  );
}

/** What went wrong, if it was no fault of the study's. */
export function Failure({ text }: { text?: string }): JSX.Element | null {
  if (!text) return null;
  return (
    <p class="banner error" role="alert">
      {text}
    </p>
  );
}

function Progress({ asker }: { asker: Asker }): JSX.Element {
  return <progress aria-label="Progress" value={asker.progress.value ?? 0} />;
}
