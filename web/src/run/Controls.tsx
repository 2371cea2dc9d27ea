import "./controls.css";
import { Dices, FileUp } from "lucide-react";
import { Fragment, type ReactElement, useId, useState } from "react";
import type { ActionInfo, RunInfo } from "../live/protocol";
import { FileButton } from "../shell/FileButton";
import { IconButton } from "../shell/IconButton";
import { useRuns, useStudio } from "../shell/studio";
import { readFile } from "./files";
import { keyCap, spoken } from "./format";
import { Param, RestartMark } from "./Param";
import { Problem } from "./Problem";
import { SideBadge, sideName } from "./SideBadge";
import { TextBox } from "./TextBox";

interface ControlsProps {
  info: RunInfo;
  /** Why the last action was not admitted. */
  refusal?: string;
  onRefusal(reason?: string): void;
}

/** Everything that changes a run: its actions, params, inputs and seed. */
export function Controls({ info, refusal, onRefusal }: ControlsProps): ReactElement {
  const paired = useRuns((state) => state.runs.length > 1);
  return (
    <section className="run-controls" aria-label="Controls">
      {paired && <TargetSwitch />}
      <Fragment key={info.run}>
        {info.actions.length > 0 && (
          <>
            <h2 className="eyebrow">Actions</h2>
            <div className="run-actions">
              {info.actions.map((action) => (
                <Action key={action.name} action={action} info={info} onRefusal={onRefusal} />
              ))}
              <small role="status">{refusal}</small>
            </div>
          </>
        )}
        <h2 className="eyebrow">
          Params
          <span aria-hidden>
            <RestartMark /> restarts
          </span>
        </h2>
        <Seed seed={info.seed} />
        {info.params.map((param) => (
          <Param key={param.name} param={param} />
        ))}
        {info.inputs.map((input) => (
          <Input key={input.name} {...input} />
        ))}

        {info.warnings.length > 0 && (
          <>
            <h2 className="eyebrow">Warnings</h2>
            <Problem failure={{ message: "", diagnostics: info.warnings }} />
          </>
        )}
      </Fragment>
    </section>
  );
}

function TargetSwitch(): ReactElement {
  const { bench } = useStudio();
  const target = useRuns((state) => state.target);
  return (
    <fieldset className="shell-segments run-target" aria-label="The run that the controls change">
      {[0, 1].map((side) => (
        <button
          key={side}
          type="button"
          className="button quiet"
          aria-label={`Change ${sideName(side)}`}
          aria-pressed={side === target}
          onClick={() => bench.store.setState({ target: side })}
        >
          Change <SideBadge side={side} />
        </button>
      ))}
    </fieldset>
  );
}

function Action({ action, info, onRefusal }: ControlsProps & { action: ActionInfo }): ReactElement {
  const studio = useStudio();
  const [chosen, setChosen] = useState<Record<string, number>>({});
  const key = info.keys.find(({ proposal }) => proposal.kind === "intent" && proposal.verb === action.name)?.key;
  const act = async (): Promise<void> => {
    const args = Object.fromEntries(action.args.map(({ name, choices }) => [name, choices[chosen[name] ?? 0] ?? null]));
    onRefusal((await studio.bench.submit({ kind: "intent", verb: action.name, args })).reason);
  };
  return (
    <div data-args={action.args.length > 0}>
      <button type="button" className="button" onClick={() => studio.attempt(act())}>
        {spoken(action.name)}
        {key && <kbd className="keycap">{keyCap(key)}</kbd>}
      </button>
      {action.args.map(({ name, choices }) => (
        <select
          key={name}
          className="field"
          aria-label={`${spoken(action.name)}: ${spoken(name)}`}
          title={spoken(name)}
          onChange={(event) => setChosen({ ...chosen, [name]: event.currentTarget.selectedIndex })}
        >
          {choices.map((choice) => (
            <option key={String(choice)}>{String(choice)}</option>
          ))}
        </select>
      ))}
    </div>
  );
}

function Input({ name, file }: RunInfo["inputs"][number]): ReactElement {
  const studio = useStudio();
  const id = useId();
  const choose = async (chosen: File): Promise<void> =>
    studio.bench.change({ inputs: { [name]: await readFile(chosen) } });
  return (
    <div className="run-control">
      <label htmlFor={id}>{spoken(name)}</label>
      <RestartMark />
      <FileButton
        id={id}
        className="button run-file"
        title="Choose a file"
        onFile={(chosen) => studio.attempt(choose(chosen))}
      >
        <FileUp />
        <span>{file}</span>
      </FileButton>
    </div>
  );
}

function Seed({ seed }: { seed: number }): ReactElement {
  const studio = useStudio();
  const id = useId();
  const [refused, setRefused] = useState(false);
  const set = (text: string): void => {
    const whole = /^\s*\d+\s*$/.test(text) && Number.isSafeInteger(Number(text));
    setRefused(!whole);
    if (whole) {
      studio.attempt(studio.bench.change({ seed: Number(text) }));
    }
  };
  return (
    <div className="run-control run-seed">
      <label htmlFor={id}>seed</label>
      <RestartMark />
      <IconButton
        Icon={Dices}
        label="Roll the dice"
        onClick={() => set(String(1 + Math.floor(Math.random() * 999_999)))}
      />
      <TextBox id={id} inputMode="numeric" value={String(seed)} onCommit={set} />
      {refused && <small role="alert">a seed is a whole number from 0 up, of at most 15 digits</small>}
    </div>
  );
}
