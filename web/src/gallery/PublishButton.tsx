import { Upload } from "lucide-react";
import { lazy, type ReactElement, Suspense, useState } from "react";

const Publish = lazy(async () => ({ default: (await import("./Publish")).Publish }));

export function PublishButton(): ReactElement {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="button gallery-publish" onClick={() => setOpen(true)}>
        <Upload />
        Publish
      </button>
      <Suspense>{open && <Publish onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
