// One key of the scenario, with the control that fits it.

import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import type { FormKey, FormValue, ReadAs } from "../../generated/types.ts";
import { problemsAt } from "../answer/run.ts";
import { Offers, Options } from "../parts/inputs.tsx";
import { Menu } from "../parts/Menu.tsx";
import { plain, Words } from "../parts/Words.tsx";
import { read } from "../study/knowledge.ts";
import { edit, upsets } from "../study/open.ts";
import { at, type Path, spoken } from "../study/values.ts";

type FieldProps = {
  path: Path;
  spec: FormKey;
  label?: string;
  usual?: string;
  /** The line of the sweep that overrides it, which is shown in its place. */
  swept?: string;
  /** An empty field would take its whole row away, so it is left until something is typed. */
  isNeeded?: boolean;
  size?: "short" | "varied" | "long" | "lines";
};

export function valueAt(path: Path): FormValue | undefined {
  return at(read.value?.outline?.top, path);
}

export function typedKey(name: string, read_as: ReadAs, help = ""): FormKey {
  return { name, help, usual: null, control: { is: "typed", read_as, offers: [], takes: "" } };
}

export function Field({ swept, ...props }: FieldProps): JSX.Element {
  if (swept === undefined) return <KeyField {...props} />;
  const label = `${props.label ?? spoken(props.spec.name)} (varied)`;
  const spec = typedKey(swept, "steps", "A range such as 1..6, a list such as 2, 4, 8, or one value.");
  return <KeyField path={["sweep", swept]} spec={spec} label={label} size={props.size && "varied"} isNeeded />;
}

function KeyField(props: FieldProps): JSX.Element {
  const { path, spec, size } = props;
  const [id, problem] = [useId(), problemsAt(valueAt(path))[0]];
  const label = props.label ?? spoken(spec.name);
  const takes = spec.control.is === "typed" && spec.control.takes ? ` (${spec.control.takes})` : "";
  const shared = { id, "aria-invalid": problem?.is_error, "aria-describedby": problem && `${id}-problem` };
  return (
    <div class={`field ${spec.control.is} ${size ?? ""}`} title={plain(spec.help + takes) || undefined}>
      <label for={id}>{label}</label>
      <Control {...props} shared={shared} />
      {problem && (
        <p id={`${id}-problem`} class={problem.is_error ? "said error" : "said warning"}>
          <Words text={problem.message} />
        </p>
      )}
    </div>
  );
}

type Shared = { id: string; "aria-invalid"?: boolean; "aria-describedby"?: string };

function Control({ path, spec, isNeeded, size, shared, ...props }: FieldProps & { shared: Shared }): JSX.Element {
  // What is typed stays as it is typed, until the field is left or the text changes by other means.
  const [draft, setDraft] = useState<{ typed: string; upsets: number }>();
  const typed = draft?.upsets === upsets.value ? draft.typed : (valueAt(path)?.typed ?? "");
  const { control } = spec;
  const usual = props.usual ?? spec.usual ?? "";
  const read_as = control.is === "typed" ? control.read_as : control.is === "choice" ? "text" : "value";
  const set = (next: string, where?: string): void => void edit([{ do: "set", path, typed: next, read_as }], where);

  if (control.is === "flag") {
    const checked = (typed || usual).toLowerCase() === "true";
    return <input {...shared} type="checkbox" checked={checked} onChange={() => set(String(!checked))} />;
  }
  if (control.is === "choice") {
    const chosen = typed || usual;
    const options = control.choices.includes(chosen) ? control.choices : [chosen, ...control.choices];
    return (
      <select {...shared} value={chosen} onChange={(event) => set(event.currentTarget.value)}>
        <Options options={options.map((it) => [it, it || "as usual"])} />
      </select>
    );
  }
  const typing = {
    ...shared,
    value: typed,
    placeholder: usual,
    spellcheck: false,
    onInput: ({ currentTarget }: { currentTarget: HTMLInputElement | HTMLTextAreaElement }): void => {
      setDraft({ typed: currentTarget.value, upsets: upsets.value });
      if (!isNeeded || currentTarget.value.trim() !== "") set(currentTarget.value, JSON.stringify(path));
    },
    onBlur: (): void => void edit([]).then(() => setTimeout(setDraft, 100, undefined)),
  };
  if (control.is === "number") {
    // A number field hides text that it cannot read, such as 1d6.
    const isNumber = /^-?\d*$/.test(typed);
    return isNumber ? (
      <input {...typing} type="number" min={control.least} max={control.most} />
    ) : (
      <input {...typing} />
    );
  }
  if (size === "lines" || read_as === "lines" || typed.includes("\n")) return <textarea {...typing} rows={2} />;
  if (read_as === "words" && control.offers.length > 0) {
    const add = (word: string): void => set([typed || usual, word].filter((it) => it && it !== "[]").join(", "));
    return (
      <div class="with-menu">
        <input {...typing} />
        <Menu label="Add" items={[...new Set(control.offers)].map((words) => ({ words, pick: () => add(words) }))} />
      </div>
    );
  }
  return (
    <>
      <input {...typing} list={control.offers.length > 0 ? `${shared.id}-offers` : undefined} />
      <Offers id={`${shared.id}-offers`} offers={control.offers} />
    </>
  );
}
