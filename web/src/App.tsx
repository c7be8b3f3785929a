import type { JSX } from "preact";
import { Answer } from "./answer/Answer.tsx";
import { About } from "./dialogs/About.tsx";
import { Share } from "./dialogs/Share.tsx";
import { Studies } from "./dialogs/Studies.tsx";
import { Text } from "./editor/Text.tsx";
import { Forms } from "./forms/Forms.tsx";
import { Button } from "./parts/Button.tsx";
import { useDrop } from "./parts/drop.ts";
import { Icon, IconButton } from "./parts/Icon.tsx";
import { Notices } from "./parts/Notices.tsx";
import { dialog, half, questionTab, show } from "./parts/screen.ts";
import { Tabs } from "./parts/Tabs.tsx";
import { downloadStudy, openFiles } from "./study/arrivals.ts";
import { future, past, redo, studyId, undo } from "./study/open.ts";
import { nameOf, shelf, unstored } from "./study/shelf.ts";

export function App(): JSX.Element {
  useDrop(openFiles);
  return (
    <>
      <Header />
      <main data-half={half.value}>
        <section class="half asking" aria-label="The question">
          <Tabs label="Question" tabs={["Forms", "Text"]} chosen={questionTab} tools={<History />}>
            {questionTab.value === "Forms" ? <Forms /> : <Text />}
          </Tabs>
        </section>
        <section class="half answering" aria-label="The answer">
          <Answer />
        </section>
        {dialog.value ?? <Notices />}
      </main>
      <nav class="halves" aria-label="Question or answer">
        {(["Question", "Answer"] as const).map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={half.value === name}
            onClick={() => {
              half.value = name;
            }}
          >
            {name}
          </button>
        ))}
      </nav>
    </>
  );
}

function Header(): JSX.Element {
  const saved = shelf.value.get(studyId.value);
  return (
    <header>
      <div class="bar">
        <h1>
          <Icon icon="die" /> hitdice
        </h1>
        <p class="note">{saved && `${nameOf(saved)}${unstored.value.includes(saved.id) ? "" : " · saved"}`}</p>
        <Button onClick={() => show(<Studies />)}>Studies</Button>
        <Button onClick={() => show(<Share />)}>Share</Button>
        <Button look="quiet" onClick={() => show(<About />)}>
          About
        </Button>
      </div>
      {unstored.value.length > 0 && (
        <div class="banner error" role="alert">
          <p>This browser's storage is full or turned off, so your work will be lost when this tab closes.</p>
          <Button onClick={downloadStudy}>Download the study</Button>
        </div>
      )}
    </header>
  );
}

function History(): JSX.Element {
  return (
    <div class="row">
      <IconButton icon="undo" label="Undo" disabled={past.value.length === 0} onClick={undo} />
      <IconButton icon="redo" label="Redo" disabled={future.value.length === 0} onClick={redo} />
    </div>
  );
}
