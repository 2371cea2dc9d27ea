import { Component, type ReactNode, Suspense } from "react";

/** Waits for a part that loads lazily, and keeps its failure from blanking the studio. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) {
      return <Suspense>{this.props.children}</Suspense>;
    }
    return (
      <div className="shell-empty" role="alert">
        <h2>This part could not be shown</h2>
        <p className="muted">{this.state.error.message}</p>
        <button type="button" className="button" onClick={() => location.reload()}>
          Reload
        </button>
      </div>
    );
  }
}
