// three.js's loader, as a reader that shares no code with ours. Node lacks its workers and its image decoders.
import { createRequire } from 'node:module';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { AnimationMixer, BufferAttribute, BufferGeometry, DataTexture, Matrix4, Vector3 } from 'three/webgpu';

let started;

/** Does what `DRACOLoader`'s worker does. */
const dracoLoader = {
  preload: () => undefined,
  async decodeDracoFile(bytes, done, ids, types) {
    // It finds its WebAssembly beside itself, so it must stay out of the benchmark's bundle.
    started ??= createRequire(import.meta.url)('draco3d').createDecoderModule();
    const draco = await started;
    const [decoder, mesh, geometry] = [new draco.Decoder(), new draco.Mesh(), new BufferGeometry()];
    decoder.DecodeArrayToMesh(new Int8Array(bytes), bytes.byteLength, mesh);
    const copy = (Type, length, fill) => {
      const pointer = draco._malloc(length * Type.BYTES_PER_ELEMENT);
      fill(length * Type.BYTES_PER_ELEMENT, pointer);
      const array = new Type(draco.HEAPF32.buffer, pointer, length).slice();
      draco._free(pointer);
      return array;
    };
    for (const [name, id] of Object.entries(ids)) {
      const attribute = decoder.GetAttributeByUniqueId(mesh, id);
      const [size, type] = [attribute.num_components(), draco[`DT_${types[name].replace('Array', '').toUpperCase()}`]];
      const fill = (...place) => decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, type, ...place);
      geometry.setAttribute(
        name,
        new BufferAttribute(copy(globalThis[types[name]], mesh.num_points() * size, fill), size),
      );
    }
    const indices = copy(Uint32Array, mesh.num_faces() * 3, (...place) =>
      decoder.GetTrianglesUInt32Array(mesh, ...place),
    );
    for (const part of [mesh, decoder]) draco.destroy(part);
    done(geometry.setIndex(new BufferAttribute(indices, 1)));
  },
};

/** `decodeImage` gives `{ width, height, data }` for an image's bytes. `readBeside` gives those of a file by its URI. */
export function loadInThree(
  bytes,
  { decodeImage = () => ({ width: 1, height: 1, data: new Uint8Array(4) }), readBeside } = {},
) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).setDRACOLoader(dracoLoader).setKTX2Loader({});
  loader.register((parser) => {
    const fetchUri = (uri) =>
      uri.startsWith('data:') ? new Uint8Array(Buffer.from(uri.split(',')[1], 'base64')) : readBeside(uri);
    parser.fileLoader = { load: async (uri, done) => done((await fetchUri(uri)).slice().buffer) };
    const images = new Map();
    parser.loadImageSource = async (index) => {
      const { uri, bufferView } = parser.json.images[index];
      const read = async () =>
        decodeImage(uri ? await fetchUri(uri) : new Uint8Array(await parser.getDependency('bufferView', bufferView)));
      if (!images.has(index)) images.set(index, read());
      const { data, width, height } = await images.get(index);
      return Object.assign(new DataTexture(data, width, height), { needsUpdate: true, generateMipmaps: true });
    };
    return { name: 'files in Node' };
  });
  return loader.parseAsync(new Uint8Array(bytes).buffer, '');
}

/** Plays some clips, each as `[index, seconds, weight]`. */
export function poseInThree({ scene, animations }, clips) {
  const mixer = new AnimationMixer(scene);
  for (const [index, time, weight = 1] of clips)
    mixer.clipAction(animations[index]).setEffectiveWeight(weight).play().time = time;
  mixer.update(0);
  scene.updateMatrixWorld(true);
}

/** The corners of every triangle, in the model's frame. */
export function cornersInThree({ scene }) {
  const corners = [];
  scene.updateMatrixWorld(true);
  scene.traverse((mesh) => {
    if (!mesh.isMesh) return;
    const { index, attributes } = mesh.geometry;
    const order = index ? [...index.array] : [...Array(attributes.position.count).keys()];
    for (let copy = 0; copy < (mesh.isInstancedMesh ? mesh.count : 1); copy++) {
      const matrix = new Matrix4();
      if (mesh.isInstancedMesh) mesh.getMatrixAt(copy, matrix);
      matrix.premultiply(mesh.matrixWorld);
      for (const vertex of order)
        corners.push(mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(matrix).toArray());
    }
  });
  return corners;
}
