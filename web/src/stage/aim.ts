import type { BodyStatus, EntityRef, Proposal, Target, VerbOffer, WorldStatus } from "../live/protocol";

/** What was clicked. A view along x or z cannot tell that coordinate. */
export interface Click {
  x?: number;
  z?: number;
  entity?: EntityRef;
  /** The zone that holds the place. */
  zone?: string;
}

/** The keys of the built-in verbs. */
export const verbKeys: Record<string, string> = { m: "move", p: "push", c: "climb", g: "pick-up", d: "drop", u: "use" };

/** The actor to steer: the preferred one, or else the first with no mind, since those with one tend to be scripted. */
export function actorOf(world?: WorldStatus, preferred?: string): string | undefined {
  const { actors = [], minds = [] } = world ?? {};
  const mindless = actors.find(({ label }) => !minds.some(({ body }) => body === label));
  return (actors.find(({ label }) => label === preferred) ?? mindless ?? actors[0])?.label;
}

/** The intent that a click means, or else what to do instead. */
export function intentOf(click: Click, verb: string, world?: WorldStatus, preferred?: string): Proposal | string {
  const offer = world?.verbs.find((each) => each.verb === verb);
  const actor = actorOf(world, preferred);
  if (!world || !offer || actor === undefined) {
    return "the world has no actor to steer";
  }
  const target = targetOf(click, offer, world, actor);
  return typeof target === "string" ? target : { kind: "intent", verb, actor, target };
}

const centimetres = (metres: number): number => Math.round(100 * metres) / 100;

function targetOf(click: Click, verb: VerbOffer, { bodies }: WorldStatus, actor: string): Target | string {
  const self = bodies.find(({ label }) => label === actor);
  const isClicked = ({ kind, id }: BodyStatus): boolean => kind === click.entity?.kind && id === click.entity.id;
  const body = bodies.find((each) => each !== self && isClicked(each));
  if (body && verb.targets.includes("body")) {
    return { body: body.label };
  }
  if (verb.targets.includes("point") && self && (click.x ?? click.z) !== undefined) {
    // A click on a body's side is a poor place to climb to.
    const [x, , z] = body && verb.effect === "climb" ? body.pos : [click.x, 0, click.z];
    return { x: centimetres(x ?? self.pos[0]), z: centimetres(z ?? self.pos[2]) };
  }
  if (click.zone && verb.targets.includes("zone")) {
    return { zone: click.zone };
  }
  const wanted = verb.targets.includes("point") ? "the ground" : verb.targets.map((sort) => `a ${sort}`).join(" or ");
  return `${verb.verb} needs a click on ${wanted}`;
}
