import type { JSX } from "preact";
import type { AnswerView } from "../../generated/types.ts";
import { Button } from "../parts/Button.tsx";
import { Fold } from "../parts/Fold.tsx";
import { Words } from "../parts/Words.tsx";
import { Blocks } from "./Blocks.tsx";
import { pinned, unpin } from "./run.ts";

/** The title, the findings with their chart, and any warnings that came of fighting. */
export function Findings({ view }: { view: AnswerView }): JSX.Element {
  return (
    <>
      <h2 class="question">{view.title}</h2>
      {view.subtitle && <p class="line-up">{view.subtitle}</p>}
      {view.warnings.map((warning) => (
        <p key={warning} class="caution warning">
          <b>Warning</b> <Words text={warning} />
        </p>
      ))}
      <Blocks blocks={view.sections[0]?.blocks ?? []} />
    </>
  );
}

export function AgainstPin({ view }: { view: AnswerView }): JSX.Element | null {
  const old = pinned.value;
  if (!old) return null;
  const [verdict, ...rest] = view.against_pin ?? [];
  return (
    <section class="pinned" aria-label="Against the pinned result">
      <div class="line">
        <h2>Against the pinned result</h2>
        <Button look="quiet" onClick={unpin}>
          Unpin
        </Button>
      </div>
      {verdict ? <Blocks blocks={[verdict]} /> : <p>Change anything, and what moves is shown here.</p>}
      {rest.length > 0 && (
        <Fold summary="What moved, and what was changed">
          <Blocks blocks={rest} />
        </Fold>
      )}
      <Fold summary="The pinned result">
        <p class="line-up">{old.subtitle}</p>
        <Blocks blocks={old.sections[0]?.blocks ?? []} />
      </Fold>
    </section>
  );
}

export function Details({ view }: { view: AnswerView }): JSX.Element {
  return (
    <>
      {view.sections.slice(1).map(({ heading, blocks }) => (
        <section key={heading}>
          <h2>{heading}</h2>
          <Blocks blocks={blocks} />
        </section>
      ))}
    </>
  );
}
