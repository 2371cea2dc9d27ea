import type { FrameHeader, Layer, Marks, RunFrame, Solid, Span } from "./protocol";

/** Reads a frame. Its arrays are views of the message, so nothing is copied. */
export function decodeFrame(message: ArrayBuffer): RunFrame[] {
  const headerLength = new DataView(message).getUint32(0, true);
  const header: FrameHeader = JSON.parse(new TextDecoder().decode(new Uint8Array(message, 4, headerLength)));
  const start = 4 + headerLength;

  const bytes = (span: Span): Uint8Array => new Uint8Array(message, start + span.offset, span.length);
  const floats = (span: Span): Float32Array => new Float32Array(message, start + span.offset, span.length / 4);
  const marks = (packed?: Marks<Span, Span>): Marks | undefined =>
    packed && {
      count: packed.count,
      geometry: floats(packed.geometry),
      colors: bytes(packed.colors),
    };
  const layer = ({ image, rects, segments, discs, labels }: Layer<Span, Span>): Layer => ({
    image: image && { ...image, pixels: bytes(image.pixels), palette: image.palette && bytes(image.palette) },
    rects: marks(rects),
    segments: marks(segments),
    discs: marks(discs),
    labels,
  });
  const solid = (packed?: Solid<Span, Span>): Solid | undefined =>
    packed && {
      ...packed,
      geometry: floats(packed.geometry),
      colors: bytes(packed.colors),
      ids: bytes(packed.ids),
      flags: bytes(packed.flags),
      contacts: floats(packed.contacts),
    };

  return header.runs.map((run) => ({
    ...run,
    drawings: run.drawings.map((drawing) => ({
      ...drawing,
      layers: drawing.layers.map(layer),
      solid: solid(drawing.solid),
    })),
  }));
}
