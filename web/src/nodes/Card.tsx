import { Handle, type Node, type NodeProps, Position, useUpdateNodeInternals } from "@xyflow/react";
import { createContext, type JSX, useContext, useEffect, useState } from "react";
import { baseType, between, ENTRY, type End, refusal, VALUE } from "./graph";
import { FLOW_PITCH, SPINE } from "./layout";
import type { Graph, GraphNode, Port } from "./protocol";

export interface Remark {
  severity: "error" | "warning";
  message: string;
  fix?: string;
}

export type CardNode = Node<{ node: GraphNode; remarks: Remark[] }, "card">;

export interface CardActions {
  graph: Graph;
  readOnly: boolean;
  /** The end that was clicked, which waits for a second. */
  armed?: End;
  press(end: End): void;
  edit(id: string, change: (node: GraphNode) => Partial<GraphNode>): void;
}

export const CardContext = createContext<CardActions>({ graph: [], readOnly: true, press() {}, edit() {} });

/** Operators that can stand in for each other. */
const FAMILIES: Record<string, string[][]> = {
  assign: [["=", "+=", "-=", "*=", "/=", "//=", "%=", "&=", "|=", "^=", "<<=", ">>="]],
  binary: [
    ["+", "-", "*", "/", "//", "%"],
    ["==", "!=", "<", "<=", ">", ">=", "in", "not in"],
    ["and", "or"],
    ["&", "|", "^", "<<", ">>"],
  ],
};

export function titleOf({ op, name = "" }: GraphNode): string {
  if (op === "method") {
    return `.${name}`;
  }
  if (["start", "call", "word", "binary", "unary"].includes(op)) {
    return name;
  }
  return op === "assign" ? "set" : op;
}

/** A node: its title, a row for each port, and its flows along the bottom. */
export function Card({ id, data: { node, remarks } }: NodeProps<CardNode>): JSX.Element {
  const { ports = [], flows = [], notes = {} } = node;
  const remeasure = useUpdateNodeInternals();
  const shape = `${node.op} ${ports.length} ${flows.length}`;
  // biome-ignore lint/correctness/useExhaustiveDependencies: the handles move whenever the shape changes
  useEffect(() => remeasure(id), [id, shape, remeasure]);
  const comments = [...(notes.above ?? []), notes.beside ?? ""].map((line) => line.replace(/^\s*#\s*/, ""));
  const comment = comments.filter(Boolean).join(" ");
  const sort = node.op === "start" ? "start" : node.flows ? "step" : "value";
  return (
    <div
      className="nodes-card"
      data-sort={sort}
      data-type={baseType(node.type)}
      data-loose={node.loose}
      data-severity={remarks[0]?.severity}
    >
      {sort === "step" && <Socket node={node} handle={ENTRY} label="entry" side={Position.Top} left={SPINE} />}
      <header>
        <Title node={node} />
        <Spares node={node} />
        {sort === "value" && (
          <Socket node={node} handle={VALUE} label="output" side={Position.Right} type={node.type} />
        )}
      </header>
      {comment && <p className="nodes-comment">{comment}</p>}
      {node.op === "code" && <pre title="Edit this in the text.">{notes.written}</pre>}
      {ports.map((port, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a port is known by its index
        <Row key={i} node={node} port={port} index={i} />
      ))}
      {remarks.map(({ severity, message, fix }) => (
        <p key={message} className="nodes-remark" data-severity={severity}>
          {message}
          {fix && <span>{fix}</span>}
        </p>
      ))}
      {flows.length > 1 && (
        <footer className="nodes-flows">
          {flows.map(({ name }) => (
            <span key={name}>{name}</span>
          ))}
        </footer>
      )}
      {flows.map(({ name }, i) => (
        <Socket
          key={name}
          node={node}
          handle={name}
          label={name}
          side={Position.Bottom}
          left={SPINE + i * FLOW_PITCH}
        />
      ))}
    </div>
  );
}

function Title({ node }: { node: GraphNode }): JSX.Element {
  const { edit, readOnly } = useContext(CardContext);
  const { id, op, name = "" } = node;
  const rename = (name: string): void => edit(id, () => ({ name }));
  const family = FAMILIES[op]?.find((names) => names.includes(name));
  return (
    <>
      {op !== "binary" && <strong>{titleOf(node)}</strong>}
      {family && (
        <select
          className="nodrag nodes-operator"
          aria-label="Operator"
          value={name}
          disabled={readOnly}
          style={{ width: `calc(${name.length}ch + 0.9rem)` }}
          onChange={(event) => rename(event.target.value)}
        >
          {family.map((operator) => (
            <option key={operator}>{operator}</option>
          ))}
        </select>
      )}
      {(op === "field" || op === "lambda") && (
        <Entry label={op === "field" ? "Field" : "Parameters"} text={name} onEnter={rename} />
      )}
    </>
  );
}

function Spares({ node: { id, spares = [] } }: { node: GraphNode }): JSX.Element | null {
  const { edit, readOnly } = useContext(CardContext);
  if (readOnly || spares.length === 0) {
    return null;
  }
  function add(index: number): void {
    const spare = spares[index];
    if (spare) {
      edit(id, ({ ports = [] }) => ({ ports: ports.toSpliced(spare.at, 0, spare.port) }));
    }
  }
  return (
    <select
      className="nodrag nodes-more"
      aria-label="Add a port"
      title="Add a port"
      value=""
      onChange={(event) => add(Number(event.target.value))}
    >
      <option value="" hidden>
        …
      </option>
      {spares.map(({ port }, i) => (
        <option key={port.name} value={i}>
          {port.bind ? "for" : port.name || "one more"}
        </option>
      ))}
    </select>
  );
}

function Row({ node, port, index }: { node: GraphNode; port: Port; index: number }): JSX.Element {
  const { edit } = useContext(CardContext);
  const set = (change: Partial<Port>): void =>
    edit(node.id, ({ ports = [] }) => ({ ports: ports.with(index, { ...port, ...change }) }));
  const label = port.name || `input ${index + 1}`;
  const expected = port.accepts?.length === 1 ? port.accepts[0] : undefined;
  const missing = !port.from && !port.text && !port.optional;
  return (
    <div className="nodes-row" data-missing={missing || undefined}>
      <Socket
        node={node}
        handle={String(index)}
        label={`${label} port`}
        side={Position.Left}
        type={port.type ?? expected}
        hint={port.accepts && `Takes ${port.accepts.join(", ")}`}
        open={!port.from}
      />
      {port.name === "in" && !port.keyword && (
        <>
          {node.op === "each" && <span>for</span>}
          <Entry label="Variable" text={port.bind ?? ""} onEnter={(bind) => set({ bind })} />
        </>
      )}
      {port.name && <span>{port.name}</span>}
      {port.from ? (
        !port.name && <span>{port.type ?? "value"}</span>
      ) : (
        <Entry label={label} text={port.text ?? ""} onEnter={(text) => set({ text })} />
      )}
    </div>
  );
}

/** Text that is edited in place. Enter, or leaving it, makes one step to undo. */
function Entry({ label, text, onEnter }: { label: string; text: string; onEnter(text: string): void }): JSX.Element {
  const { readOnly } = useContext(CardContext);
  const [draft, setDraft] = useState<string>();
  function finish(): void {
    if (draft !== undefined && draft.trim() !== text) {
      onEnter(draft.trim());
    }
    setDraft(undefined);
  }
  const shown = draft ?? text;
  return (
    <input
      className="nodrag nodes-entry"
      aria-label={label}
      value={shown}
      data-editing={draft !== undefined || undefined}
      readOnly={readOnly}
      spellCheck={false}
      autoCapitalize="off"
      autoComplete="off"
      style={{ width: `calc(${Math.min(Math.max(shown.length, 3), 36)}ch + 0.7rem)` }}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={finish}
      onKeyDown={(event) => {
        if (event.key === "Enter") {
          finish();
        } else if (event.key === "Escape") {
          setDraft(undefined);
        }
      }}
    />
  );
}

interface SocketProps {
  node: GraphNode;
  handle: string;
  label: string;
  side: Position;
  left?: number;
  type?: string;
  hint?: string;
  open?: boolean;
}

/** Where a wire ends. It can be dragged from, or pressed like a button. */
function Socket({ node, handle, label, side, left, type, hint, open }: SocketProps): JSX.Element {
  const { graph, armed, press, readOnly } = useContext(CardContext);
  const end = { node: node.id, handle };
  const isArmed = armed?.node === node.id && armed.handle === handle;
  const isFlow = left !== undefined;
  return (
    <Handle
      id={handle}
      type={side === Position.Right || side === Position.Bottom ? "source" : "target"}
      position={side}
      isConnectable={!readOnly}
      className="nodes-socket"
      style={{ left }}
      role="button"
      tabIndex={readOnly ? -1 : 0}
      aria-label={`${label} of ${titleOf(node)}`}
      aria-pressed={isArmed}
      title={isFlow ? label : (hint ?? type ?? "any")}
      data-type={isFlow ? "flow" : baseType(type)}
      data-open={open || undefined}
      data-fits={armed && !isArmed ? !refusal(graph, between(armed, end)) : undefined}
      onClick={(event) => {
        event.stopPropagation();
        press(end);
      }}
      onKeyDown={(event) => {
        if (event.key === "Enter" || event.key === " ") {
          event.preventDefault();
          event.stopPropagation();
          press(end);
        }
      }}
    />
  );
}
