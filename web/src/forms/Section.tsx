import type { ComponentChildren, JSX } from "preact";
import { IconButton } from "../parts/Icon.tsx";
import { edit } from "../study/open.ts";
import type { Path } from "../study/values.ts";

export function Section({
  title,
  note,
  children,
}: {
  title: string;
  note?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section class="form-section" aria-label={title}>
      <h2>{title}</h2>
      {note && <p class="note">{note}</p>}
      {children}
    </section>
  );
}

export function Remove({ path, what }: { path: Path; what: string }): JSX.Element {
  const remove = async (): Promise<void> => {
    const section = document.activeElement?.closest("section");
    await edit([{ do: "remove", path }]);
    // The keyboard would otherwise be sent back to the top of the page.
    setTimeout(() => document.activeElement === document.body && section?.querySelector("button")?.focus(), 100);
  };
  return <IconButton icon="close" label={`Remove ${what}`} onClick={remove} />;
}
