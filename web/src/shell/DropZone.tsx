import { FileUp } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useStudio } from "./studio";

/** Opens a file that is dropped anywhere on the page. */
export function DropZone(): ReactNode {
  const studio = useStudio();
  // Entering a child comes before leaving its parent, so this is 0 only outside the window.
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragenter" | "dragleave" | "dragover" | "drop", act?: (files: FileList) => void): void => {
      const listener = (event: DragEvent): void => {
        if (event.dataTransfer?.types.includes("Files")) {
          event.preventDefault();
          event.stopPropagation(); // or the editor would paste the file's text
          act?.(event.dataTransfer.files);
        }
      };
      addEventListener(type, listener, { capture: true, signal: listening.signal });
    };
    on("dragover");
    on("dragenter", () => setDepth((depth) => depth + 1));
    on("dragleave", () => setDepth((depth) => Math.max(depth - 1, 0)));
    on("drop", ([file, ...rest]) => {
      setDepth(0);
      if (file) {
        const noteRest = (): unknown =>
          rest.length > 0 && studio.say(`One file opens at a time: this is ${file.name}.`);
        studio.attempt(studio.openFile(file).then(noteRest));
      }
    });
    return () => listening.abort();
  }, [studio]);
  return (
    depth > 0 && (
      <div className="shell-drop shell-empty">
        <FileUp />
        <h2>Drop to open</h2>
        <p className="muted">A pattern, map, graph, table, model, log or save</p>
      </div>
    )
  );
}
