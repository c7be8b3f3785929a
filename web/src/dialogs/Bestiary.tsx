import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { MonsterCard } from "../../generated/types.ts";
import { clerk } from "../core/engine.ts";
import { Button } from "../parts/Button.tsx";
import { Dialog } from "../parts/Dialog.tsx";
import { Fold } from "../parts/Fold.tsx";
import { Input, matches, Select } from "../parts/inputs.tsx";
import { closeDialog } from "../parts/screen.ts";
import { catalogue } from "../study/knowledge.ts";
import { files } from "../study/open.ts";

/** A tag that fewer have is no use as a filter. */
const FEWEST_TAGGED = 3;

export function Bestiary({ onPick }: { onPick: (name: string) => unknown }): JSX.Element {
  const [search, dice, tag] = [useSignal(""), useSignal(""), useSignal("")];
  const all = catalogue.value?.monsters ?? [];
  const sizes = [...new Set(all.flatMap((it) => it.hd ?? []))].sort((a, b) => a - b);
  const tags = [...new Set(all.flatMap((it) => it.tags))].filter(
    (it) => all.filter((one) => one.tags.includes(it)).length >= FEWEST_TAGGED,
  );
  const isNamed = (it: MonsterCard): number =>
    Number(matches(search.value, it.name)) + Number(it.name.toLowerCase() === search.value.toLowerCase());
  const found = all
    .filter((it) => matches(search.value, `${it.name} ${it.tags.join(" ")}`))
    .filter((it) => (!dice.value || String(it.hd) === dice.value) && (!tag.value || it.tags.includes(tag.value)))
    .sort((a, b) => isNamed(b) - isNamed(a));
  const pick = (name: string): void => {
    closeDialog();
    onPick(name);
  };
  return (
    <Dialog title="Bestiary" size="full">
      <form class="filters" method="dialog" onSubmit={() => found[0] && pick(found[0].name)}>
        <Input type="search" label="Search" value={search} hint="ghoul, giant, dragon" />
        {sizes.length > 0 && (
          <Select
            label="Hit Dice"
            value={dice}
            options={[["", "any"], ...sizes.map((it): [string, string] => [`${it}`, `${it || "under 1"}`])]}
          />
        )}
        <Select label="Sort of creature" value={tag} options={[["", "any"], ...tags.sort()]} />
      </form>
      <p class="note" role="status">
        {found.length} of {all.length}
      </p>
      <ul class="listing">
        {found.map(({ name, summary }) => (
          <li key={name}>
            <Fold
              summary={
                <>
                  <b>{name}</b> <span class="note">{summary}</span>
                </>
              }
            >
              <StatBlock kind={name} />
            </Fold>
            <Button label={`Choose ${name}`} onClick={() => pick(name)}>
              Choose
            </Button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

function StatBlock({ kind }: { kind: string }): JSX.Element {
  const [text, setText] = useState("…");
  useEffect(() => {
    clerk.call("stat_block", { files: files.value, kind }).then(setText, (cause: Error) => setText(cause.message));
  }, [kind]);
  return <pre class="stats">{text.replace(/^ +/gm, "")}</pre>;
}
