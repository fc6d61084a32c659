import type { GLTF, JSONDocument } from '@gltf-transform/core';
import type { Image } from '../../components/image.ts';
import type { ModelTexture, Wrap } from '../../components/shape/model.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { readImage } from '../images/decode.ts';
import { readImageHeader } from '../images/header.ts';
import type { Accessors } from './accessors.ts';
import { extensionOf, imageExtensions } from './extensions.ts';
import { type Inspector, pick } from './inspector.ts';

/** Bytes that a file's images may come to, at four a pixel. */
const mostImageBytes = 4 * (1 << 30);

const wraps: Readonly<Record<number, Wrap>> = { 10497: 'repeat', 33071: 'clamp-to-edge', 33648: 'mirror-repeat' };
const [nearestFilter, linearFilter] = [9728, 9729];
const mipmapFilters = [9987, 9986, 9985, 9984];

/** It stands in for an image of a stored file that cannot be read. */
const blank: Image = { width: 1, height: 1, data: new Uint8Array(4).fill(255) };

/** A set of coordinates, and the KHR_texture_transform that is applied to it. */
export interface Layout {
  readonly set: number;
  readonly transform?: { readonly offset: vec3.Vec2; readonly rotation: number; readonly scale: vec3.Vec2 };
}

export function readLayout(place: string, use: GLTF.ITextureInfo, inspector: Inspector): Layout {
  const given = extensionOf(use, 'KHR_texture_transform');
  const set = inspector.number(`${place}.texCoord`, given?.texCoord ?? use.texCoord, 0, [0, Infinity]);
  if (!given) return { set };
  const offset = inspector.numbers<vec3.Vec2>(`${place}.offset`, given.offset, [0, 0]);
  const scale = inspector.numbers<vec3.Vec2>(`${place}.scale`, given.scale, [1, 1]);
  return { set, transform: { offset, scale, rotation: inspector.number(`${place}.rotation`, given.rotation, 0) } };
}

/** The textures that a file's materials use. Each image is decoded once, and only if it is used. */
export class Textures {
  /** The images in use, by their numbers in the file, and whether every release has needed each. */
  readonly #used = new Map<number, { readonly place: number; isNeeded: boolean }>();

  constructor(
    private readonly file: JSONDocument,
    private readonly accessors: Accessors,
    private readonly inspector: Inspector,
  ) {}

  /** `undefined` for a texture with no image that can be read. */
  read(index: number, isNeeded: boolean): Omit<ModelTexture, 'layout'> | undefined {
    const { inspector } = this;
    const { json } = this.file;
    const texture = pick(json.textures, index, 'texture');
    const sampler = texture.sampler === undefined ? {} : pick(json.samplers, texture.sampler, 'sampler');
    // A PNG or a JPEG beside a compressed image is the same picture at no less quality.
    const source = texture.source ?? extensionOf<{ source: number }>(texture, ...imageExtensions)?.source;
    if (source === undefined)
      inspector.warnings.add(`textures[${index}] has no image that can be read, and is left out`);
    if (source === undefined || !inspector.attempt('it is left out', () => pick(json.images, source, 'image')))
      return undefined;
    const image = this.#used.get(source) ?? { place: this.#used.size, isNeeded };
    image.isNeeded ||= isNeeded && texture.source !== undefined;
    this.#used.set(source, image);
    const choice = (key: keyof GLTF.ISampler, choices: readonly number[]): number =>
      inspector.choice(`samplers[${texture.sampler}].${key}`, sampler[key], choices);
    const wrap = (key: 'wrapS' | 'wrapT'): Wrap => wraps[choice(key, Object.keys(wraps).map(Number))];
    const minFilter = choice('minFilter', [...mipmapFilters, linearFilter, nearestFilter]);
    return {
      image: image.place,
      wrap: [wrap('wrapS'), wrap('wrapT')],
      nearest: choice('magFilter', [linearFilter, nearestFilter]) === nearestFilter,
      minFilter: minFilter === nearestFilter ? 'nearest' : minFilter === linearFilter ? 'linear' : 'mipmaps',
    };
  }

  async decodeImages(): Promise<Image[]> {
    let bytes = 0;
    await this.#eachImage((data) => {
      const { width, height } = readImageHeader(data);
      bytes += 4 * width * height;
    });
    if (bytes > mostImageBytes)
      this.inspector.refuse(
        `its images unpack to more than ${mostImageBytes} bytes, which is the limit`,
        'they are read all the same',
      );
    return (await this.#eachImage(readImage)).map((image) => image ?? blank);
  }

  async #eachImage<Result>(read: (bytes: Uint8Array) => Result | Promise<Result>): Promise<(Result | undefined)[]> {
    const results: (Result | undefined)[] = [];
    for (const [index, { isNeeded }] of this.#used) {
      const { uri = '', name, bufferView } = pick(this.file.json.images, index, 'image');
      try {
        results.push(await read(bufferView === undefined ? this.file.resources[uri] : this.accessors.view(bufferView)));
      } catch (cause) {
        // The library gives embedded files names that start so.
        const label = uri && !uri.startsWith('__') ? uri : name;
        const fault = `its image ${label ? JSON.stringify(label) : index} cannot be used: ${(cause as Error).message}`;
        if (isNeeded) throw new Error(fault);
        this.inspector.refuse(fault, 'it is read as white');
        results.push(undefined);
      }
    }
    return results;
  }
}
