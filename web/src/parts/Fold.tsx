import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

/** What is in it is made only while it is open, since a site can have hundreds. */
export function Fold({ summary, children }: { summary: ComponentChildren; children: ComponentChildren }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && children}
    </details>
  );
}
