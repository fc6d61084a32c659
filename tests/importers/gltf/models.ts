// Models for tests, written and compressed by glTF-Transform and gltfpack.
import { Document, WebIO } from '@gltf-transform/core';
import {
  ALL_EXTENSIONS,
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
} from '@gltf-transform/extensions';
import draco3d from 'draco3d';
import * as gltfpack from 'gltfpack';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { math } from 'reprise';

const turn = (axis, radians) => math.quat.fromAxisAngle(axis, radians);

export const writeGlb = (document) => new WebIO().registerExtensions(ALL_EXTENSIONS).writeBinary(document);

/** A document with a scene, and short ways to add to it. */
export function workshop() {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, values, Type = Float32Array) =>
    document.createAccessor().setType(type).setArray(Type.from(values.flat())).setBuffer(buffer);
  const primitive = (attributes, indices) => {
    const made = document.createPrimitive();
    for (const [name, values] of Object.entries(attributes))
      made.setAttribute(
        name,
        accessor(`VEC${values[0].length}`, values, /JOINTS/.test(name) ? Uint8Array : Float32Array),
      );
    return indices ? made.setIndices(accessor('SCALAR', indices, Uint16Array)) : made;
  };
  const mesh = (...primitives) => primitives.reduce((whole, one) => whole.addPrimitive(one), document.createMesh());
  return { document, scene: document.createScene(), accessor, primitive, mesh };
}

const rings = [0, 1, 2, 3, 4, 5, 6].flatMap((ring) => [0, 1, 2, 3, 4, 5].map((side) => [ring, side]));
const outward = (side) => [math.cos((side * Math.PI) / 3), 0, math.sin((side * Math.PI) / 3)];
const tube = {
  POSITION: rings.map(([ring, side]) => math.vec3.addScaled([0, ring / 3, 0], outward(side), 0.25)),
  NORMAL: rings.map(([, side]) => outward(side)),
};
const tubeIndices = rings.slice(6).flatMap(([ring, side]) => {
  const [here, next] = [ring * 6 + side, ring * 6 + ((side + 1) % 6)];
  return [here - 6, here, next, here - 6, next, next - 6];
});

/**
 * All that can move, in one model: a skin with morph targets under an armature in centimetres, whose default pose is
 * not the one it was bound in; a turret under a node that shears it; a mesh that only morphs; and instances.
 */
export function contraption({ instances = true } = {}) {
  const { document, scene, accessor, primitive, mesh } = workshop();
  const node = (name, parent, translation) => {
    const made = document.createNode(name).setTranslation(translation);
    parent.addChild(made);
    return made;
  };
  const material = document.createMaterial().setMetallicFactor(0).setDoubleSided(true);
  const plainTube = () => primitive(tube, tubeIndices).setMaterial(material);
  const withTargets = (made) =>
    [(ring) => (ring % 2) * 0.2, (ring) => ring * 0.03].reduce(
      (whole, swell) =>
        whole.addTarget(
          document
            .createPrimitiveTarget()
            .setAttribute(
              'POSITION',
              accessor(
                'VEC3',
                rings.map(([ring, side]) => math.vec3.scale(outward(side), swell(ring))),
              ),
            )
            .setAttribute(
              'NORMAL',
              accessor(
                'VEC3',
                rings.map(([ring]) => [0, swell(ring), 0]),
              ),
            ),
        ),
      made,
    );

  const armature = node('armature', scene, [0, 0, 0]).setScale([0.01, 0.01, 0.01]);
  const root = node('root', armature, [0, 0, 0]);
  const elbow = node('elbow', root, [0, 100, 0]).setRotation(turn([0, 0, 1], 0.3));
  const hand = node('hand', elbow, [0, 100, 0]);
  const binds = [0, 1, 2].map((height) => [100, 0, 0, 0, 0, 100, 0, 0, 0, 0, 100, 0, 0, -100 * height, 0, 1]);
  const skin = document.createSkin().setInverseBindMatrices(accessor('MAT4', binds));
  for (const joint of [root, elbow, hand]) skin.addJoint(joint);
  const skinned = {
    ...tube,
    JOINTS_0: rings.map(() => [0, 1, 2, 0]),
    WEIGHTS_0: rings.map(([ring]) => [0, 1, 2].map((joint) => Math.max(1 - Math.abs(ring / 3 - joint), 0)).concat(0)),
  };
  const arm = node('arm', armature, [500, 0, 0]).setSkin(skin);
  arm.setMesh(mesh(withTargets(primitive(skinned, tubeIndices).setMaterial(material))).setWeights([0.25, 0]));

  const hull = node('hull', scene, [3, 0, 0]).setScale([1, 0.5, 1.5]).setMesh(mesh(plainTube()));
  const turret = node('turret', hull, [0, 2, 0])
    .setRotation(turn([0, 0, 1], 1.2))
    .setMesh(mesh(plainTube()));
  node('muzzle', turret, [0, 2, 0]);
  const bellows = node('bellows', scene, [-2.5, 0, 0]).setMesh(mesh(withTargets(plainTube())));
  const wheel = node('wheel', scene, [0, 0, -3]).setMesh(mesh(plainTube()));
  if (instances) {
    const copies = document.createExtension(EXTMeshGPUInstancing).createInstancedMesh();
    copies.setAttribute(
      'TRANSLATION',
      accessor('VEC3', [
        [1, 0, 0],
        [-1, 0.5, 0],
      ]),
    );
    copies.setAttribute('ROTATION', accessor('VEC4', [turn([1, 0, 0], 0.4), turn([0, 0, 1], -0.5)]));
    copies.setAttribute(
      'SCALE',
      accessor('VEC3', [
        [1, 0.5, 1],
        [0.5, 1, 2],
      ]),
    );
    wheel.setExtension('EXT_mesh_gpu_instancing', copies);
  }

  const clip = (name, tracks) => {
    const animation = document.createAnimation(name);
    for (const [target, path, interpolation, times, values] of tracks) {
      const output = accessor(path === 'weights' ? 'SCALAR' : `VEC${values[0].length}`, values);
      const sampler = document.createAnimationSampler().setInput(accessor('SCALAR', times)).setOutput(output);
      const channel = document.createAnimationChannel().setSampler(sampler.setInterpolation(interpolation));
      animation.addSampler(sampler).addChannel(channel.setTargetNode(target).setTargetPath(path));
    }
  };
  const negated = (rotation) => rotation.map((part) => -part);
  clip('bend', [
    [
      elbow,
      'rotation',
      'LINEAR',
      [0, 1, 2],
      [turn([1, 0, 0], -1), negated(turn([0, 0, 1], 1.5)), turn([1, 1, 0], 0.5)],
    ],
    [
      root,
      'translation',
      'LINEAR',
      [0.25, 1.5],
      [
        [0, 0, 0],
        [40, 30, 0],
      ],
    ],
    [
      hand,
      'scale',
      'LINEAR',
      [0, 2],
      [
        [1, 1, 1],
        [2, 1, 0.5],
      ],
    ],
    [
      arm,
      'weights',
      'LINEAR',
      [0, 2],
      [
        [0, 1],
        [1, -0.5],
      ],
    ],
    [wheel, 'rotation', 'LINEAR', [0, 2], [turn([0, 1, 0], 0), turn([0, 1, 0], 3)]],
  ]);
  const [still, flat] = [
    [0, 0, 0, 0],
    [0, 0, 0],
  ];
  clip('hop', [
    [
      root,
      'translation',
      'CUBICSPLINE',
      [0, 0.5, 1.5],
      [flat, flat, [0, 900, 0], [0, -300, 50], [0, 20, 0], [200, 0, 0], [-90, 0, 0], flat, flat],
    ],
    [
      turret,
      'rotation',
      'CUBICSPLINE',
      [0, 1.5],
      [still, turn([0, 0, 1], 1), [0.5, 0, 0, 0], [0, 0.7, 0, 0], turn([1, 0, 0], 1), still],
    ],
    [elbow, 'rotation', 'STEP', [0, 0.4, 1], [turn([1, 0, 0], 0.2), turn([1, 0, 0], 0.9), turn([0, 0, 1], -0.6)]],
    [
      bellows,
      'weights',
      'CUBICSPLINE',
      [0, 1.5],
      [
        [0, 0],
        [0, 0],
        [3, 0],
        [0, -2],
        [1, 2],
        [0, 0],
      ],
    ],
  ]);
  return document;
}

export async function withDraco(document) {
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  const io = new WebIO().registerExtensions(ALL_EXTENSIONS);
  return io.registerDependencies({ 'draco3d.encoder': await draco3d.createEncoderModule() }).writeBinary(document);
}

export async function withMeshopt(document) {
  await MeshoptEncoder.ready;
  document.createExtension(EXTMeshoptCompression).setRequired(true).setEncoderOptions({ method: 'filter' });
  const io = new WebIO().registerExtensions(ALL_EXTENSIONS);
  return io.registerDependencies({ 'meshopt.encoder': MeshoptEncoder }).writeBinary(document);
}

/** What gltfpack makes of a .glb file with some options. */
export async function packed(bytes, options) {
  const written = {};
  const files = { read: () => bytes, write: (path, data) => Object.assign(written, { [path]: data.slice() }) };
  await gltfpack.pack(['-i', 'in.glb', '-o', 'out.glb', ...options], files);
  return written['out.glb'];
}
