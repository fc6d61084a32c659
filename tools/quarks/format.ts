// The parts of a three.quarks file that are read. It is three.js's JSON of an object, whose emitters each have a `ps`.

export interface Color {
  readonly r: number;
  readonly g: number;
  readonly b: number;
  readonly a?: number;
}

interface Keys<Value> {
  readonly keys: readonly { readonly value: Value; readonly pos: number }[];
}

/** Which members it has depends on its `type`. */
export interface NumberGenerator {
  readonly type: string;
  readonly value: number;
  readonly a: number;
  readonly b: number;
  readonly functions: readonly {
    readonly start: number;
    readonly function: Readonly<Record<`p${0 | 1 | 2 | 3}`, number>>;
  }[];
  readonly x: NumberGenerator;
  readonly y: NumberGenerator;
  readonly z: NumberGenerator;
}

export interface ColorGenerator {
  readonly type: string;
  readonly color: Color & Keys<Color>;
  readonly alpha: Keys<number>;
  readonly a: Color;
  readonly b: Color;
  readonly gradient1: ColorGenerator;
  /** A gradient as earlier versions wrote it. */
  readonly functions?: readonly { readonly start: number; readonly function: ColorGenerator }[];
}

type NumberMember =
  'x' | 'y' | 'z' | 'size' | 'speed' | 'frame' | 'width' | 'angularVelocity' | 'orbitSpeed' | 'frequency' | 'power';

export interface Behavior extends Readonly<Record<NumberMember, NumberGenerator>> {
  readonly type: string;
  readonly color: ColorGenerator;
  readonly magnitude: NumberGenerator & number;
  readonly positionAmount?: NumberGenerator;
  readonly rotationAmount?: NumberGenerator;
  readonly direction: [number, number, number];
  readonly center: [number, number, number];
  readonly axis?: [number, number, number];
  readonly dampen: number;
  readonly subParticleSystem: string;
  readonly useVelocityAsBasis?: boolean;
  readonly mode?: number;
  readonly emitProbability?: number;
}

export interface Shape extends Readonly<Record<'radius' | 'angle' | 'donutRadius' | 'width' | 'height', number>> {
  readonly type: string;
  readonly arc?: number;
  readonly thickness?: number;
  readonly mode?: number;
}

type StartMember =
  'startLife' | 'startSpeed' | 'startSize' | 'startRotation' | 'emissionOverTime' | 'emissionOverDistance';

export interface System extends Readonly<Record<StartMember, NumberGenerator>> {
  readonly duration: number;
  readonly looping?: boolean;
  readonly prewarm?: boolean;
  readonly worldSpace?: boolean;
  readonly onlyUsedByOther?: boolean;
  readonly shape: Shape;
  readonly startColor: ColorGenerator;
  readonly emissionBursts?: readonly {
    readonly time: number;
    readonly count: NumberGenerator | number;
    readonly probability?: number;
  }[];
  readonly behaviors: readonly Behavior[];
  readonly renderMode?: number;
  readonly renderOrder?: number;
  readonly rendererEmitterSettings?: {
    readonly speedFactor?: number;
    readonly lengthFactor?: number;
    readonly startLength?: NumberGenerator;
  };
  readonly speedFactor?: number;
  readonly instancingGeometry?: string;
  readonly material?: string;
  /** Earlier versions have these two in place of a material. */
  readonly texture?: string;
  readonly blending?: number;
  readonly startTileIndex?: NumberGenerator | number;
  readonly uTileCount?: number;
  readonly vTileCount?: number;
  readonly blendTiles?: boolean;
  readonly softParticles?: boolean;
}

export interface SceneNode {
  readonly uuid: string;
  readonly type: string;
  readonly name?: string;
  readonly matrix?: number[];
  readonly ps?: System;
  readonly children?: readonly SceneNode[];
}

type Listed<Item> = readonly (Item & { readonly uuid: string })[];

export interface QuarksFile {
  readonly object: SceneNode;
  readonly geometries?: Listed<{ readonly type: string }>;
  readonly materials?: Listed<{
    readonly type: string;
    readonly color?: number;
    readonly opacity?: number;
    readonly blending?: number;
    readonly map?: string;
  }>;
  readonly textures?: Listed<{ readonly image: string }>;
  readonly images?: Listed<{ readonly url?: unknown }>;
}

export const renderModes = { billboard: 0, stretched: 1, mesh: 2, trail: 3, horizontal: 4, vertical: 5 };
export const subEmitterModes = { death: 0, birth: 1, frame: 2 };
export const emitterModes = { random: 0, burst: 3 };
/** three.js's `AdditiveBlending`. */
export const additiveBlending = 2;
/** Some of three.quarks goes by frames. They are taken to come at this rate. */
export const frameRate = 60;

/** Takes a sentence about something that is not carried over as it was. */
export type Note = (text: string) => void;
