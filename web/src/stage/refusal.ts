import type { Verdict } from "../live/protocol";

/** Says why an intent was not admitted, or gives undefined if it was. It never rejects. */
export function refusalOf(answer: Promise<Verdict>): Promise<string | undefined> {
  return answer.then(
    ({ admitted, reason }) => (admitted ? undefined : (reason ?? "the change was refused")),
    (error: Error) => error.message,
  );
}

/** For a command that only looks. It fails when the run has closed or the connection is lost, which others report. */
export function ignore(): void {}
