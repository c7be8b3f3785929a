import type { JSX } from "preact";
import type { FormKey } from "../../generated/types.ts";
import { problemsAt, run } from "../answer/run.ts";
import { Bestiary } from "../dialogs/Bestiary.tsx";
import { Fold } from "../parts/Fold.tsx";
import { show } from "../parts/screen.ts";
import { Words } from "../parts/Words.tsx";
import { catalogue, keyOf, offersOf } from "../study/knowledge.ts";
import { edit } from "../study/open.ts";
import { at, type Path } from "../study/values.ts";
import { Field, typedKey, valueAt } from "./Field.tsx";
import { Fields } from "./Fields.tsx";
import { Remove } from "./Section.tsx";

const OF_CHARACTER = ["name", "rank", "weapon", "armor", "shield", "hp", "spells"];
const OF_MONSTER = ["name", "rank", "hd", "hp", "ac", "morale"];

/** One entry of a side: who and how many, and the rest on request. */
export function Entry({ side, index }: { side: "party" | "monsters"; index: number }): JSX.Element {
  const path = [side, index];
  const value = valueAt(path);
  const [name, kind, className] = ["name", "kind", "class"].map((key) => at(value, [key])?.typed);
  const all = run.state.value.opened?.sides[side === "party" ? 0 : 1];
  const facts = all?.length === valueAt([side])?.items?.length ? all?.[index] : undefined;
  const called = name ?? kind ?? className ?? facts?.usual.name ?? `entry ${index + 1}`;
  if (!value?.entries) {
    return (
      <div class="card line">
        <Field path={path} spec={typedKey("file", "text")} size="long" isNeeded />
        <Remove path={path} what={value?.typed ?? called} />
      </div>
    );
  }
  const field = (spec: FormKey | undefined, label?: string): JSX.Element | undefined =>
    spec && (
      <Field
        path={[...path, spec.name]}
        spec={spec}
        label={label}
        usual={facts?.usual[spec.name]}
        swept={value.swept.find(([key]) => key === spec.name)?.[1]}
        size={["count", "level"].includes(spec.name) ? "short" : "long"}
      />
    );
  const classes: FormKey = {
    ...typedKey("class", "text"),
    control: { is: "choice", choices: offersOf(side, "class") },
  };
  const pickKind = (typed: string): unknown => edit([{ do: "set", path: [...path, "kind"], typed, read_as: "text" }]);
  const onTop = ["count", ...(className ? ["class", "level"] : kind ? ["kind"] : ["name"])];
  const scores = at(value, ["abilities"]);
  const hasScores = scores ? scores.entries !== null : className !== undefined;
  const tucked = value.entries.filter((entry) => !onTop.includes(entry.id) || entry.id === "kind");
  const problem = tucked.flatMap((entry) => problemsAt(entry.value))[0];
  const [headline, ...lines] = facts?.stat_block.trim().split("\n") ?? [];
  return (
    <fieldset class="card" aria-label={called}>
      <div class="line">
        {field(keyOf(side, "count"), "How many")}
        {className !== undefined && [field(classes), field(keyOf(side, "level"))]}
        {className === undefined && kind === undefined && field(keyOf(side, "name"))}
        {className === undefined && kind !== undefined && (
          <div class="field long">
            <span>Kind</span>
            <button
              type="button"
              class="picker"
              aria-label={`Kind: ${kind}`}
              onClick={() => show(<Bestiary onPick={pickKind} />)}
            >
              {kind}
            </button>
          </div>
        )}
        <Remove path={path} what={called} />
      </div>
      {problem && (
        <p class={problem.is_error ? "said error" : "said warning"}>
          <Words text={problem.message} />
        </p>
      )}
      <Fold summary={headline ?? "Gear and stats"}>
        <Fields
          path={path}
          table={side}
          first={className ? OF_CHARACTER : OF_MONSTER}
          without={hasScores ? [...onTop, "abilities"] : onTop}
          usual={facts?.usual}
        />
        {hasScores && <Scores path={[...path, "abilities"]} />}
        {lines.length > 0 && <pre class="stats">{lines.map((line) => line.trim()).join("\n")}</pre>}
      </Fold>
    </fieldset>
  );
}

function Scores({ path }: { path: Path }): JSX.Element {
  return (
    <div class="scores">
      {catalogue.value?.abilities.map((name) => (
        <Field
          key={name}
          path={[...path, name]}
          spec={typedKey(name, "value", "A score, or dice such as 3d6.")}
          label={name.toUpperCase()}
        />
      ))}
    </div>
  );
}
