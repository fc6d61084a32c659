// What a file does to a scene when it is dropped on it.
import { RepriseError, type Vec3 } from 'reprise';
import { baseName, folderName, type Role, roleOfFile } from '../file-kinds.ts';
import type { Plain } from '../json-text.ts';
import { rounded } from '../json-values.ts';
import type { DraftContent, DraftFiles, DroppedFile } from '../protocol.ts';
import { readDropped } from '../simulation/scene-files.ts';
import type { Item, Level } from './level.ts';
import { add, type Step, setFromBirth } from './level-edits.ts';

/** A dropped file and those that it names, at the paths that they get in the scene. */
export interface Import {
  readonly src: string;
  readonly role: Role | undefined;
  readonly files: DraftFiles;
  /** The scene already names a file of this name, which this takes the place of. */
  readonly isNewExport: boolean;
}

/** A new terrain's white is this many metres high. */
const terrainHeight = 10;

const contentOf = (blob: Blob): DraftContent => ({ id: crypto.randomUUID(), blob });

/**
 * A `.gltf` with the files that it names. The server writes only beside the scene, so if a new one has files in
 * folders, they all move beside it, and it gets another name, since it is then another file.
 */
async function withParts(
  src: string,
  blob: Blob,
  dropped: readonly DroppedFile[],
  isNew: boolean,
): Promise<DraftFiles> {
  const model = await new Response(blob).json().catch(() => ({}));
  const parts: { uri: string }[] = [...(model.buffers ?? []), ...(model.images ?? [])].filter(
    ({ uri }) => uri && !uri.startsWith('data:'),
  );
  const stem = src.replace(/\.gltf$/i, '');
  const flattens = isNew && parts.some(({ uri }) => uri.includes('/'));
  const files: Record<string, DraftContent> = {};
  for (const part of parts) {
    const given = decodeURIComponent(part.uri);
    const path = flattens ? `${stem}-${given.replaceAll('/', '-')}` : folderName(src) + given;
    // A part that was not dropped may be one that the scene has already. If it is not, loading says so.
    const bytes = await readDropped(dropped)(new URL(part.uri, 'file:///')).catch((error) => {
      if (isNew) throw error;
    });
    if (bytes) files[path] = contentOf(new Blob([bytes as Uint8Array<ArrayBuffer>]));
    part.uri = encodeURIComponent(path);
  }
  return flattens ? { [`${stem}-flat.gltf`]: JSON.stringify(model), ...files } : { [src]: contentOf(blob), ...files };
}

/**
 * Picks the file that is meant from all that were dropped: a model or an effect comes before the images that it names.
 * One that `isForField` may be of any type, such as a game's own.
 */
export async function importOf(level: Level, dropped: readonly DroppedFile[], isForField = false): Promise<Import> {
  const ofRole = (role: Role): DroppedFile[] => dropped.filter(({ path }) => roleOfFile(path) === role);
  const found =
    (['model', 'effect', 'sky', 'heights', 'image'] as const).map(ofRole).find(({ length }) => length) ??
    (isForField ? dropped : []);
  if (found.length !== 1) throw new RepriseError('Give one model, effect, height map or sky at a time.');
  const [{ path, content }] = found;
  const [name, role] = [baseName(path), roleOfFile(path)];
  const named = level.files;
  const known = named.filter((src) => baseName(src).normalize() === name.normalize());
  if (known.length > 1) throw new RepriseError(`${name} could be a new export of ${known.join(' or of ')}.`);
  const [wanted = name] = known;
  let files: DraftFiles = { [wanted]: role === 'effect' ? await content.text() : contentOf(content) };
  if (/\.gltf$/i.test(name)) files = await withParts(wanted, content, dropped, known.length === 0);
  if (role === 'effect')
    for (const other of dropped.filter((file) => file !== found[0]))
      files = { ...files, [folderName(wanted) + other.path.slice(folderName(path).length)]: contentOf(other.content) };
  const [src] = Object.keys(files);
  return { src, role, files, isNewExport: named.includes(src) };
}

const kindOfShape = (item?: Item): unknown => (item?.patch.shape as Plain | undefined)?.kind;

/** The changes that give an entity's field a file. What the file takes the place of goes. */
export function fieldChanges(component: string, key: string, src: string): Plain {
  const isModel = roleOfFile(src) === 'model';
  const others: Record<string, Plain> = {
    'shape src': { kind: isModel ? 'mesh' : 'terrain', heights: null },
    'sky src': { kind: 'map' },
    'effect src': { preset: null, parameters: null },
  };
  return { [component]: { ...others[`${component} ${key}`], [key]: src } };
}

/**
 * Where a file goes when it is dropped on an entity, or with none on the sky. A model takes the place of a chosen
 * entity's shape, and otherwise stands at `point`. `base` is the middle of its underside.
 */
export function placeImport(
  level: Level,
  { src, role, files, isNewExport }: Import,
  {
    target,
    isChosen,
    point,
    base,
    tick,
  }: { target?: Item; isChosen: boolean; point?: Vec3; base: Vec3; tick?: number },
): Step {
  if (isNewExport) return { files };
  const give = (item: Item, component: string): Step => ({
    ...setFromBirth(level, [[item.key, fieldChanges(component, 'src', src)]]),
    files,
    selected: [item.key],
  });
  const create = (entity: Plain, at?: number): Step => ({ ...add(level, entity, at), files });
  const position = rounded(point?.map((part, axis) => part - base[axis]) ?? [0, 0, 0], 3);
  const name = baseName(src);
  const isGround = ['plane', 'terrain'].includes(kindOfShape(target) as string);
  if (role === 'effect') return create({ name, transform: { position }, effect: { src } }, tick);
  if (role === 'model')
    return target && isChosen && kindOfShape(target) && !isGround
      ? give(target, 'shape')
      : create({ name, transform: { position }, shape: { kind: 'mesh', src } }, tick);
  if (role === 'sky' || (role === 'image' && !point)) {
    const sky = level.items.find(({ action, patch }) => action === 'start' && patch.sky);
    return sky ? give(sky, 'sky') : create({ name: 'sky', sky: { kind: 'map', src } });
  }
  if (!target || !isGround) return create({ name, shape: { kind: 'terrain', src, heightScale: terrainHeight } });
  const { heightScale = terrainHeight } = target.patch.shape as Plain;
  const { shape } = fieldChanges('shape', 'src', src);
  return {
    ...give(target, 'shape'),
    ...setFromBirth(level, [[target.key, { shape: { ...(shape as Plain), heightScale } }]]),
  };
}
