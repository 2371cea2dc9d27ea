// The graphs of the node editor's commands. docs/protocol.md says what each member means.

export interface Port {
  name: string;
  from?: string;
  text?: string;
  bind?: string;
  keyword?: boolean;
  optional?: boolean;
  accepts?: string[];
  type?: string;
}

export interface Flow {
  name: "next" | "then" | "else" | "do";
  to?: string;
}

export interface GraphNode {
  id: string;
  op: string;
  name?: string;
  ports?: Port[];
  flows?: Flow[];
  notes?: { above?: string[]; beside?: string; written?: string };
  type?: string;
  spares?: { at: number; port: Port }[];
  span?: [line: number, column: number, endLine: number, endColumn: number];
  loose?: boolean;
  problem?: string;
}

/** The first node is the start. */
export type Graph = GraphNode[];

export interface ModelFunction {
  id: string;
  role?: string;
  kind?: string;
  readOnly?: string;
  text: string;
  graph: Graph;
}

export interface PaletteItem {
  title: string;
  group: string;
  about: string;
  node: GraphNode;
}

export interface NodeModel {
  functions: ModelFunction[];
  palette: PaletteItem[];
  kinds: string[];
}

export interface NewFunction {
  function: string;
  role: string;
  kind: string;
}

declare module "../live/protocol" {
  interface Commands {
    nodes: { args: { source: string }; result: NodeModel };
    "nodes.edit": {
      args: { source: string; function: string; graph: Graph };
      result: { source: string; text: string; graph: Graph; written: boolean };
    };
    "nodes.add": { args: NewFunction & { source: string }; result: { source: string } };
  }
}
