// Sets what the core has written.

import type { JSX } from "preact";
import type { ViewBlock } from "../../generated/types.ts";
import { Fold } from "../parts/Fold.tsx";
import { Chart } from "./Chart.tsx";

export function Blocks({ blocks }: { blocks: ViewBlock[] }): JSX.Element {
  return <>{blocks.map(block)}</>;
}

function block(it: ViewBlock): JSX.Element {
  switch (it.is) {
    case "lead":
    case "note":
    case "text":
      return <p class={it.is === "text" ? undefined : it.is}>{it.text}</p>;
    case "code":
      return <pre class="stats">{it.text}</pre>;
    case "list":
      return (
        <ul class="findings">
          {it.items.map((item) => (
            <li key={item}>{item}</li>
          ))}
        </ul>
      );
    case "table":
      return <Table {...it} />;
    case "chart":
      return <Chart name={it.name} svg={it.svg} title={it.name.replace(/[-_]/g, " ")} />;
    case "fold":
      return (
        <Fold summary={it.summary}>
          <Blocks blocks={it.blocks} />
        </Fold>
      );
  }
}

function Table({ headings, figures, rows, shortfall }: Extract<ViewBlock, { is: "table" }>): JSX.Element {
  const entry = (text: string, column: number): JSX.Element => {
    const [figure, interval] = figures[column] ? text.split(/ (?=\()/, 2) : [text];
    return (
      <td class={figures[column] ? "figure" : undefined}>
        {figure} {interval && <small>{text.slice(figure?.length)}</small>}
      </td>
    );
  };
  const heading = (text: string, column: number): JSX.Element => (
    <th scope="col" class={figures[column] ? "figure" : undefined}>
      {text}
    </th>
  );
  const row = (entries: string[]): JSX.Element => <tr>{entries.map(entry)}</tr>;
  return (
    <>
      {shortfall && <p class="note">{shortfall}</p>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="table" tabIndex={0}>
        <table>
          <thead>
            <tr>{headings.map(heading)}</tr>
          </thead>
          <tbody>{rows.map(row)}</tbody>
        </table>
      </div>
    </>
  );
}
