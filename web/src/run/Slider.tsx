import type { ComponentProps, CSSProperties, ReactElement } from "react";

interface SliderProps extends Omit<ComponentProps<"input">, "onChange"> {
  min?: number;
  max: number;
  value: number;
  onSlide(value: number): void;
}

/** A range of whole numbers, filled up to its thumb. */
export function Slider({ min = 0, max, value, onSlide, ...rest }: SliderProps): ReactElement {
  return (
    <input
      type="range"
      className="run-slider"
      style={{ "--at": max > min ? (value - min) / (max - min) : 0 } as CSSProperties}
      min={min}
      max={max}
      value={value}
      onChange={(event) => onSlide(event.currentTarget.valueAsNumber)}
      {...rest}
    />
  );
}
