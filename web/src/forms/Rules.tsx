import type { JSX } from "preact";
import { Fold } from "../parts/Fold.tsx";
import { Words } from "../parts/Words.tsx";
import { rules } from "../study/knowledge.ts";
import { edit } from "../study/open.ts";
import { type Path, spoken } from "../study/values.ts";
import { Field, valueAt } from "./Field.tsx";
import { Remove } from "./Section.tsx";

/** The rules that a table switches, each with its parameters. */
export function Rules({ path }: { path: Path }): JSX.Element {
  return (
    <>
      {valueAt(path)?.entries?.map(({ key, id, value }) => {
        const card = rules().find((rule) => rule.name === id.replaceAll("_", "-"));
        const isOn = value.typed.toLowerCase() !== "false";
        const toggle = (): unknown =>
          edit([{ do: "set", path: [...path, key], typed: String(!isOn), read_as: "value" }]);
        return (
          <fieldset key={key} class="rule" aria-label={spoken(key)}>
            <div class="line">
              <label class="switch">
                <input type="checkbox" checked={isOn} onChange={toggle} />
                <b>{spoken(key)}</b>
                {!isOn && <span class="note">is off</span>}
              </label>
              <Remove path={[...path, key]} what={`the rule ${key}`} />
            </div>
            <p class="note">
              <Words text={card?.about ?? ""} />
            </p>
            {isOn && card && card.params.length > 0 && (
              <Fold summary={value.entries ? value.typed.slice(2, -2) : "Settings"}>
                {card.params.map((param) => (
                  <div key={param.name} class="parameter">
                    <Field path={[...path, key, param.name]} spec={param} />
                    <p class="note">
                      <Words text={param.help} />
                    </p>
                  </div>
                ))}
              </Fold>
            )}
          </fieldset>
        );
      })}
    </>
  );
}
