import type { BuiltIn } from './components/index.ts';
import type { Asset } from './engine/assets/asset.ts';
import { type AssetOptions, assetOptionKeys, readAsset, reportWarnings } from './engine/assets/read.ts';
import type { Component, Entity as EntityOf } from './engine/component.ts';
import type { Context as ContextOf } from './engine/context.ts';
import { buildSnapshot, buildWorld, type SnapshotContents } from './engine/create.ts';
import { onlyKeys, type Path } from './engine/error.ts';
import { field } from './engine/fields/field.ts';
import { parseField } from './engine/fields/parse.ts';
import { refuseExtraArguments } from './engine/misuse.ts';
import type { KernelOptions } from './engine/options.ts';
import { buildReplayWorld, type ReplayOptions } from './engine/replay/open.ts';
import { type ReplayInput, readReplay } from './engine/replay/replay.ts';
import type { Scene as SceneOf } from './engine/scene/scene.ts';
import { type JsonSchema, schemaOfScenes } from './engine/scene/schema.ts';
import { parseSceneText, type SceneSource, sceneLocator } from './engine/scene/text.ts';
import type { Features } from './engine/setup.ts';
import type { Snapshot } from './engine/snapshot.ts';
import { type DefineSystem, defineSystem as defineBareSystem } from './engine/system.ts';
import type { World as WorldOf } from './engine/world.ts';
import { builtInAssetTypes } from './importers/index.ts';
import { builtInCommands, builtInComponents, builtInResources, builtInSystems } from './systems/index.ts';
import { optionalSolvers, without } from './systems/optional.ts';

export { type Camera, readCamera } from './components/camera.ts';
export { defineEffect } from './components/effects/define.ts';
export {
  type DefinedEffect,
  definitionFields as effectDefinitionFields,
  type EffectAsset,
  type EffectDefinition,
} from './components/effects/definition.ts';
export { describeEffect, type EffectSummary, type LayerSummary } from './components/effects/describe.ts';
export { layerFieldGroups } from './components/effects/layer.ts';
export type { Layer, LayerDefinition } from './components/effects/layer-types.ts';
export { effectLimits } from './components/effects/limits.ts';
export { effectPresets, type PresetName } from './components/effects/presets.ts';
export { effectSchema } from './components/effects/schema.ts';
export type { EffectFieldSpec } from './components/effects/values.ts';
export { energyScale } from './components/energy.ts';
export type { BuiltInEvents } from './components/events.ts';
export { fireStrength } from './components/fire.ts';
export type { BuiltIn } from './components/index.ts';
export { type Bounds, type Model, measureModel } from './components/shape/model.ts';
export { type Pose, pointToWorld, worldPose } from './components/transform.ts';
export type { Accelerator } from './engine/accelerator.ts';
export type { Asset, AssetType, MadeAsset } from './engine/assets/asset.ts';
export { ChangeTracker, changes } from './engine/changes.ts';
export type { Checkpoint } from './engine/checkpoint.ts';
export { type Command, defineCommand } from './engine/command.ts';
export { type Changes, type Component, defineComponent, type ValuesOf, type ViewOf } from './engine/component.ts';
export type { Columns, Editor, EntityRef, GameTypes, InputValue, Peek, Reader } from './engine/context.ts';
export { type Difference, diffCheckpoints } from './engine/desync/difference.ts';
export { digestOf, type TickTrace, traceTick } from './engine/desync/trace.ts';
export { createDriver, type Driver, type DriverOptions, type DriverUpdate } from './engine/driver.ts';
export { RepriseError } from './engine/error.ts';
export { createEventFeed, type EventFeed, type EventNotice } from './engine/event-feed.ts';
export type { EventDetails, EventInput, EventType, WorldEvent } from './engine/events.ts';
export { describeField } from './engine/fields/describe.ts';
export { type Field, type FieldSpec, type Fields, field } from './engine/fields/field.ts';
export { bakeObjectSdf, type TriangleMesh } from './engine/geometry/distance-field/bake.ts';
export { type DistanceField, sampleSdf } from './engine/geometry/distance-field/field.ts';
export type { HashFunction } from './engine/hash.ts';
export type { RecordedCall } from './engine/history/call.ts';
export type { Recording } from './engine/history/recording.ts';
export { loadedAssets } from './engine/loaded-assets.ts';
export * as math from './engine/math/namespace.ts';
export type { Quat } from './engine/math/quat.ts';
export type { Vec2, Vec3 } from './engine/math/vec3.ts';
export type { Migration } from './engine/migration.ts';
export { createPlayer, momentOf, type Player, type PlayerOptions } from './engine/player.ts';
export { type ByteSource, isReplay, replayFormat } from './engine/replay/chunks.ts';
export { replayLimits } from './engine/replay/limits.ts';
export { assetHashes, extendReplay, loadCheckpoint, type ReplayOptions, saveCheckpoint } from './engine/replay/open.ts';
export {
  type Recorder,
  type RecorderOptions,
  type ReplaySink,
  recordReplay,
  type SaveOptions,
  saveReplay,
  type WriteBytes,
} from './engine/replay/recorder.ts';
export type { RulesDescription } from './engine/replay/records.ts';
export { type Replay, type ReplayInput, readReplay } from './engine/replay/replay.ts';
export { parseRules, rulesDifference, rulesOf } from './engine/replay/rules.ts';
export { readReplayStream } from './engine/replay/stream.ts';
export { defineResource, type Resource, type ResourceType } from './engine/resource.ts';
export { parseSceneText, type SceneSource } from './engine/scene/text.ts';
export type { Features } from './engine/setup.ts';
export { type Snapshot, type SnapshotOptions, snapshotAt } from './engine/snapshot.ts';
export { createSnapshotReceiver, createSnapshotSender, type SnapshotMessage } from './engine/snapshot-channel.ts';
export { readSnapshot, SnapshotFollower } from './engine/snapshot-reader.ts';
export type { System } from './engine/system.ts';
export { diffTiled, hashTiled, readTiled, TiledGrid, type TiledGridData } from './engine/tiled-grid.ts';
export { rulesVersion } from './engine/version.ts';
export { loadEffect } from './importers/effects/effect-type.ts';
export { type BakedModel, bakeModel } from './importers/gltf/bake-model.ts';
export { nodePose } from './queries/animation/node-pose.ts';
export { burnAt, type GroundBurn } from './queries/burning/burn-at.ts';
export type { CastOptions } from './queries/casts/options.ts';
export { raycast } from './queries/casts/raycast.ts';
export { overlap, type QueryShape, shapecast } from './queries/casts/shapecast.ts';
export { visibility } from './queries/clouds/visibility.ts';
export { type DebugLine, type DebugLineKind, debugLines } from './queries/debug/lines.ts';
export { type SampledParticle, sampleParticles } from './queries/effects/sample.ts';
export type { RayHit } from './queries/solids/caster.ts';
export { type PieceMesh, pieceMesh } from './queries/solids/piece-mesh.ts';
export { type TerrainHeights, terrainHeights } from './queries/terrain/heights.ts';
export * from './queries/water/index.ts';
export { applyForce, applyImpulse, applyTorque, massProperties } from './systems/bodies/forces.ts';
export type { MassProperties } from './systems/bodies/mass.ts';
export { ageEffects, clearEffects } from './systems/effects/commands.ts';
export * from './systems/flow/index.ts';
export { builtInCommands, builtInComponents } from './systems/index.ts';

// In each of these, `Own` is a game's components; the built-in ones are always there.
export type World<Own extends Component = never> = WorldOf<BuiltIn | Own>;
export type Context<Own extends Component = never> = ContextOf<BuiltIn | Own>;
export type Entity<Own extends Component = never> = EntityOf<BuiltIn | Own>;
export type Scene<Own extends Component = never> = SceneOf<BuiltIn | Own>;
export type WorldOptions<Own extends Component = never> = KernelOptions<Own> & {
  /** False does without rigid bodies, and never loads their solver. */
  readonly physics?: boolean;
  /** False does without flowing water, and never loads its solver. */
  readonly flow?: boolean;
};

const builtIn: Features = {
  components: builtInComponents,
  systems: builtInSystems,
  resources: builtInResources,
  commands: builtInCommands,
  assetTypes: builtInAssetTypes,
};

export const defineSystem = defineBareSystem as DefineSystem<BuiltIn>;

async function worldOf<Own extends Component>(
  scene: unknown,
  options: WorldOptions<Own>,
  placeOf?: (path: Path) => string,
): Promise<World<Own>> {
  const features = optionalSolvers
    .filter(({ option }) => !parseField(field.boolean(), options?.[option] ?? true, [option]))
    .reduce(without, builtIn);
  const ownOptions = optionalSolvers.map(({ option }) => option);
  return (await buildWorld(features, scene, options, ownOptions, placeOf)) as unknown as World<Own>;
}

export function createWorld<Own extends Component = never>(options: WorldOptions<Own> = {}): Promise<World<Own>> {
  refuseExtraArguments('createWorld', 1, arguments);
  return loadScene({ entities: [] }, options);
}

/** Makes a world from a parsed scene, and loads the files that it names. */
export function loadScene<Own extends Component = never>(
  scene: Scene<NoInfer<Own>>,
  options: WorldOptions<Own> = {},
): Promise<World<Own>> {
  refuseExtraArguments('loadScene', 2, arguments);
  return worldOf(scene, options);
}

/** The same from the text of a scene file. A refusal names the file and the line. */
export async function loadSceneText<Own extends Component = never>(
  source: SceneSource,
  options: WorldOptions<Own> = {},
): Promise<World<Own>> {
  refuseExtraArguments('loadSceneText', 2, arguments);
  return worldOf(parseSceneText(source), options, sceneLocator(source));
}

/** Makes a world that stands at a replay's first tick, and has the replay as its recording. */
export async function loadReplay<Own extends Component = never>(
  bytes: ReplayInput,
  options: ReplayOptions<Own> = {},
): Promise<World<Own>> {
  refuseExtraArguments('loadReplay', 2, arguments);
  const replay = readReplay(bytes);
  const features = optionalSolvers
    .filter(({ resource }) => !replay.header.resources.includes(resource))
    .reduce(without, builtIn);
  return (await buildReplayWorld(features, replay, options)) as unknown as World<Own>;
}

/** A snapshot with no world, for a host that has its own simulation and clock. */
export function createSnapshot<Own extends Component = never>(
  contents: SnapshotContents<Entity<NoInfer<Own>>> & Pick<Scene<NoInfer<Own>>, 'defaults'>,
  options: { readonly components?: readonly Own[] } = {},
): Snapshot<BuiltIn | Own> {
  refuseExtraArguments('createSnapshot', 2, arguments);
  return buildSnapshot([builtIn, options], contents);
}

/** A JSON Schema of scene files, for editors. A game's components join the built-in ones. */
export function sceneSchema({ components = [] }: { readonly components?: readonly Component[] } = {}): JsonSchema {
  return schemaOfScenes([...builtInComponents, ...components]);
}

/** Reads a model, an image or a sky map with no world, for `createSnapshot`. */
export async function loadAsset(src: string, options: AssetOptions = {}): Promise<Asset> {
  refuseExtraArguments('loadAsset', 2, arguments);
  onlyKeys('option', options, assetOptionKeys);
  const file = await readAsset(builtInAssetTypes, src, options);
  reportWarnings(file, options);
  return file.asset;
}
export type { Panorama } from './components/sky.ts';
export { defineDistanceField } from './importers/fields/file.ts';
export { encodeHdr } from './importers/images/write-radiance.ts';
