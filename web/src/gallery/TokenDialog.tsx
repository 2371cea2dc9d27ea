import { type ReactElement, useState } from "react";
import { CopyButton } from "./CopyButton";
import { Dialog, Reason } from "./Dialog";
import { adoptToken, ensureToken, tokenIsKept } from "./token";

export function TokenDialog({ onClose }: { onClose(): void }): ReactElement {
  const [token, setToken] = useState(ensureToken);
  const [earlier, setEarlier] = useState<string>();
  const [pasted, setPasted] = useState("");
  const [error, setError] = useState<Error>();
  const adopt = (): void => {
    try {
      setToken(adoptToken(pasted));
      setEarlier(earlier ?? token);
      setPasted("");
      setError(undefined);
    } catch (error) {
      setError(error as Error);
    }
  };
  return (
    <Dialog title="Your token" onClose={onClose}>
      <div className="muted">
        There are no accounts. Whoever has this token can update and delete what you publish, so keep it to yourself.
        Copy it to own your entries in another browser or on the command line.
        {!tokenIsKept() && " This browser stores nothing, so the token is lost when the page closes."}
      </div>
      <div className="gallery-row">
        <input className="field" type="password" aria-label="This browser's token" readOnly value={token} />
        <CopyButton key={token} text={token} label="Copy token" />
      </div>
      <form
        className="gallery-row"
        onSubmit={(event) => {
          event.preventDefault();
          adopt();
        }}
      >
        <input
          className="field"
          aria-label="Another token"
          placeholder="Paste a token from elsewhere"
          autoComplete="off"
          spellCheck={false}
          value={pasted}
          onChange={(event) => setPasted(event.currentTarget.value)}
        />
        <button type="submit" className="button" disabled={!pasted}>
          Use this token
        </button>
      </form>
      <Reason error={error} />
      {earlier && (
        <div className="gallery-row" role="status">
          <span>The token is replaced. Keep the old one if it owns any entries.</span>
          <CopyButton text={earlier} label="Copy the old one" />
        </div>
      )}
    </Dialog>
  );
}
