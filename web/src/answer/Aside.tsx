import type { JSX } from "preact";
import { saveFile } from "../core/bytes.ts";
import { Button } from "../parts/Button.tsx";
import { Problems } from "../parts/Problems.tsx";
import type { Asker } from "./asker.ts";
import { Findings } from "./Findings.tsx";
import { Failure, Status } from "./Status.tsx";

/** The answer to a question other than the study's own. */
export function Aside({ asker, hasFiles }: { asker: Asker; hasFiles?: boolean }): JSX.Element | null {
  const { phase, view, isCurrent, problems, checked, failure } = asker.state.value;
  if (phase === "idle") return null;
  const download = (): Promise<void> => asker.lead.call("download", { what: "sheets" }).then(saveFile);
  return (
    <div class="aside">
      <Status asker={asker}>{hasFiles && isCurrent && <Button onClick={download}>Download the files</Button>}</Status>
      <Failure text={failure} />
      <Problems problems={problems} of={checked} />
      {view && isCurrent && (
        <div class="answer">
          <Findings view={view} />
        </div>
      )}
    </div>
  );
}
