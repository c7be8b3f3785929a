import type { JSX } from "preact";
import type { FormKey } from "../../generated/types.ts";
import { run } from "../answer/run.ts";
import { RuleBook } from "../dialogs/RuleBook.tsx";
import { Button } from "../parts/Button.tsx";
import { Options } from "../parts/inputs.tsx";
import { Menu } from "../parts/Menu.tsx";
import { show, showInText } from "../parts/screen.ts";
import { catalogue, gallery, read } from "../study/knowledge.ts";
import { edit, studyId } from "../study/open.ts";
import { Campaign } from "./Campaign.tsx";
import { Field, typedKey, valueAt } from "./Field.tsx";
import { Fields } from "./Fields.tsx";
import { Overrides, overrideItems } from "./Overrides.tsx";
import { Rooms } from "./Rooms.tsx";
import { Rules } from "./Rules.tsx";
import { Section } from "./Section.tsx";
import { Side } from "./Side.tsx";
import { Variants } from "./Variants.tsx";

const IN_FORMS = [
  ..."title about game party monsters room site series variant sweep rules combat".split(" "),
  ..."fights precision max_fights seed report format".split(" "),
];

export function Forms(): JSX.Element | null {
  if (!read.value) return null;
  if (!read.value.outline || !catalogue.value) {
    return (
      <div class="empty">
        <p>The text has an error that hides it from the forms.</p>
        <Button onClick={() => showInText()}>Go to the text</Button>
      </div>
    );
  }
  const unshown = valueAt([])?.entries?.filter((entry) => !IN_FORMS.includes(entry.id)) ?? [];
  return (
    <div key={studyId.value} class="forms">
      <section class="form-section" aria-label="Question">
        <Field path={["title"]} spec={typedKey("title", "text")} label="Your question" size="lines" />
        <Game />
      </section>
      <Side side="party" />
      {valueAt(["room"]) ? <Rooms /> : <Side side="monsters" />}
      <Variants />
      <Section
        title="Vary"
        note="Every variant is fought at each value: a range such as 1..6, or a list such as 2, 4, 8."
      >
        <Overrides path={["sweep"]} />
        <div class="row">
          <Menu look="add" label="Something to vary" items={overrideItems(["sweep"], "sweep")} />
        </div>
      </Section>
      <Section title="Rules for every variant">
        <Rules path={["rules"]} />
        <div class="row">
          <Button look="add" onClick={() => show(<RuleBook into={["rules"]} />)}>
            Rule
          </Button>
        </div>
      </Section>
      <Section title="Procedure">
        <Fields path={["combat"]} table="combat" first={["initiative", "targeting", "morale", "surprise"]} />
      </Section>
      <Campaign />
      <Measure />
      {unshown.length > 0 && (
        <p class="note">
          The text also has {unshown.map((entry) => entry.key).join(", ")}, which the forms leave alone.{" "}
          <Button look="quiet" onClick={() => showInText()}>
            Go to the text
          </Button>
        </p>
      )}
    </div>
  );
}

function Game(): JSX.Element {
  const chosen = catalogue.value?.game ?? "";
  const games = gallery.value?.games.map(({ name, title }): [string, string] => [name, title]) ?? [];
  const play = (typed: string): unknown => edit([{ do: "set", path: ["game"], typed, read_as: "text" }]);
  return (
    <div class="field">
      <label for="game">Game</label>
      <select id="game" value={chosen} onChange={(event) => play(event.currentTarget.value)}>
        <Options options={games.some(([name]) => name === chosen) ? games : [chosen, ...games]} />
      </select>
    </div>
  );
}

function Measure(): JSX.Element {
  const choices = run.state.value.opened?.metrics.map(([column]) => column) ?? [];
  const metric: FormKey = {
    ...typedKey("metric", "text", "Leads the findings and charts."),
    control: { is: "choice", choices },
  };
  return (
    <Section title="Measure">
      <div class="fields">
        <Field path={["report", "metric"]} spec={metric} label="Lead with" size="long" />
        <RunSize />
        <Field path={["seed"]} spec={typedKey("seed", "value", "The number that all dice follow from.")} usual="1" />
        <Field path={["about"]} spec={typedKey("about", "text")} label="A few words for the report" size="lines" />
      </div>
    </Section>
  );
}

const SIZE_KEYS = {
  precision: "How far an interval may reach either way, in place of a number of fights. 0.5% is half a point.",
  max_fights: "The most that the precision may take for each result.",
  fights: "For each result, in place of a precision.",
};

/** The core takes out `fights` when a precision is typed, and the other way about. */
function RunSize(): JSX.Element {
  const field = (key: keyof typeof SIZE_KEYS, usual?: string): JSX.Element => (
    <Field path={[key]} spec={typedKey(key, "value", SIZE_KEYS[key])} usual={usual} />
  );
  return (
    <>
      {field("precision")}
      {(valueAt(["precision"]) || valueAt(["max_fights"])) && field("max_fights")}
      {field("fights", valueAt(["extends"]) ? undefined : "until precise")}
    </>
  );
}
