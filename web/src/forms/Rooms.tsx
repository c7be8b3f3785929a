import type { JSX } from "preact";
import { Bestiary } from "../dialogs/Bestiary.tsx";
import { Import } from "../dialogs/Import.tsx";
import { Button } from "../parts/Button.tsx";
import { Fold } from "../parts/Fold.tsx";
import { show } from "../parts/screen.ts";
import { edit } from "../study/open.ts";
import { Field, typedKey, valueAt } from "./Field.tsx";
import { Fields } from "./Fields.tsx";
import { Remove, Section } from "./Section.tsx";

export function Rooms(): JSX.Element {
  const rooms = valueAt(["room"])?.items ?? [];
  return (
    <Section title="Rooms" note="In the order in which the party comes to them.">
      {rooms.map((_, index) => (
        <Room key={`${rooms.length}-${index}`} index={index} />
      ))}
      <div class="row">
        <Button
          look="add"
          onClick={() => edit([{ do: "add_named", path: ["room"], key: "name", name: `Room ${rooms.length + 1}` }])}
        >
          Room
        </Button>
      </div>
    </Section>
  );
}

function Room({ index }: { index: number }): JSX.Element {
  const path = ["room", index];
  const [monsters, trap] = [
    [...path, "monsters"],
    [...path, "trap"],
  ];
  const name = valueAt([...path, "name"])?.typed ?? `room ${index + 1}`;
  const addMonster = (kind: string): unknown => edit([{ do: "add_named", path: monsters, key: "kind", name: kind }]);
  return (
    <fieldset class="card" aria-label={name}>
      <div class="line">
        <Field path={[...path, "name"]} spec={typedKey("name", "text")} size="long" />
        <Field
          path={monsters}
          spec={typedKey("monsters", "values", "Such as: 4 goblins, 1d3 wolves")}
          usual="none"
          size="long"
        />
        <Remove path={path} what={name} />
      </div>
      <Fold summary={valueAt(trap) ? "Treasure, and a trap" : "Treasure and traps"}>
        <div class="row">
          <Button look="add" onClick={() => show(<Bestiary onPick={addMonster} />)}>
            Monster
          </Button>
          <Button look="quiet" onClick={() => show(<Import into={monsters} />)}>
            Paste or drop your own
          </Button>
        </div>
        <Fields path={path} table="room" first={["treasure", "chance"]} without={["name", "monsters", "trap"]} />
        <fieldset aria-label="Trap">
          <h3>Trap</h3>
          {valueAt(trap) && !valueAt(trap)?.entries ? (
            <Field path={trap} spec={typedKey("damage", "value")} />
          ) : (
            <Fields path={trap} table="room.trap" first={["damage", "save"]} />
          )}
        </fieldset>
      </Fold>
    </fieldset>
  );
}
