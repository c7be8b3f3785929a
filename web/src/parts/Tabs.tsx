import type { Signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";

type Props<T> = {
  label: string;
  tabs: readonly T[];
  chosen: Signal<T>;
  /** At the far end of the row. */
  tools?: ComponentChildren;
  children: ComponentChildren;
};

export function Tabs<T extends string>({ label, tabs, chosen, tools, children }: Props<T>): JSX.Element {
  const id = useId();
  const choose = (tab: T): void => {
    chosen.value = tab;
  };
  const move = (event: KeyboardEvent): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step && tabs.at((tabs.indexOf(chosen.value) + step) % tabs.length);
    if (!next) return;
    choose(next);
    document.getElementById(`${id}-${tabs.indexOf(next)}`)?.focus();
  };
  return (
    <>
      <div class="tab-row">
        <div role="tablist" aria-label={label}>
          {tabs.map((tab, index) => (
            <button
              key={tab}
              type="button"
              role="tab"
              id={`${id}-${index}`}
              aria-selected={tab === chosen.value}
              tabIndex={tab === chosen.value ? 0 : -1}
              onClick={() => choose(tab)}
              onKeyDown={move}
            >
              {tab}
            </button>
          ))}
        </div>
        {tools}
      </div>
      <div key={chosen.value} role="tabpanel" class="tab-panel" aria-labelledby={`${id}-${tabs.indexOf(chosen.value)}`}>
        {children}
      </div>
    </>
  );
}
