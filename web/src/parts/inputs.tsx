// Labelled controls for what is not a part of the scenario.

import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useId } from "preact/hooks";

type InputProps = {
  label: string;
  value: Signal<string>;
  hint?: string;
  offers?: string[];
  type?: "search" | "number";
};

export function Input({ label, value, hint, offers, type }: InputProps): JSX.Element {
  const list = useId();
  return (
    <label class={`field ${type ?? ""}`}>
      <span>{label}</span>
      <input
        type={(type ?? "text") as "text"}
        value={value.value}
        placeholder={hint}
        list={offers && list}
        data-first={type === "search" || undefined}
        spellcheck={false}
        onInput={(event) => {
          value.value = event.currentTarget.value;
        }}
      />
      <Offers id={list} offers={offers} />
    </label>
  );
}

export function Offers({ id, offers }: { id: string; offers?: string[] }): JSX.Element | null {
  if (!offers?.length) return null;
  return (
    <datalist id={id}>
      {[...new Set(offers)].map((offer) => (
        <option key={offer} value={offer} />
      ))}
    </datalist>
  );
}

/** A value, and its words if they differ. */
export type Option = string | [string, string];

export function Options({ options }: { options: Option[] }): JSX.Element {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  return (
    <>
      {pairs.map(([value, words]) => (
        <option key={value} value={value}>
          {words}
        </option>
      ))}
    </>
  );
}

export function Select({
  label,
  value,
  options,
}: {
  label: string;
  value: Signal<string>;
  options: Option[];
}): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={value.value}
        onChange={(event) => {
          value.value = event.currentTarget.value;
        }}
      >
        <Options options={options} />
      </select>
    </div>
  );
}

/** Whether the text has every word of the search. */
export function matches(search: string, text: string): boolean {
  const plain = (it: string): string => it.toLowerCase().replaceAll("-", " ").replaceAll("armour", "armor");
  return plain(search)
    .split(/\s+/)
    .every((word) => plain(text).includes(word));
}
