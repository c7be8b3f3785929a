import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { unpacked } from "../core/bytes.ts";
import { clerk } from "../core/engine.ts";
import { Dialog } from "../parts/Dialog.tsx";
import { Fold } from "../parts/Fold.tsx";
import { complain } from "../parts/Notices.tsx";

export function About(): JSX.Element {
  const [[own, libraries], setTexts] = useState(["", ""]);
  useEffect(
    () => void Promise.all([clerk.call("licences", {}), unpacked("notices").text()]).then(setTexts, complain),
    [],
  );
  return (
    <Dialog title="About hitdice" size="wide">
      <p>
        hitdice fights your party and monsters many thousands of times under rival rules, and tells you what each rule
        does to the odds. There is no map: ranks and a frontage stand in for position. An interval covers the luck of
        the dice, and not how like your table the study is.
      </p>
      <p>
        It all happens in this page, which sends nothing anywhere. Your studies are kept by this browser alone, so
        download those that matter.
      </p>
      <h3>Notices</h3>
      {own
        .split("\n\n")
        .slice(2, 5)
        .map((notice) => (
          <p key={notice} class="note">
            {notice}
          </p>
        ))}
      <Fold summary="The licences of the games, the font and hitdice, in full">
        <pre class="stats">{own}</pre>
      </Fold>
      <Fold summary="The licences of the libraries in this page">
        <pre class="stats">{libraries}</pre>
      </Fold>
    </Dialog>
  );
}
