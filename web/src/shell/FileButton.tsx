import { type ComponentProps, type ReactElement, useRef } from "react";

export function FileButton({ onFile, ...rest }: ComponentProps<"button"> & { onFile(file: File): void }): ReactElement {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => picker.current?.click()} {...rest} />
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          currentTarget.value = ""; // so that the same file can be chosen again
          if (file) {
            onFile(file);
          }
        }}
      />
    </>
  );
}
