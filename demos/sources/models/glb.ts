import { Document, WebIO } from '@gltf-transform/core';
import { KHRMeshQuantization } from '@gltf-transform/extensions';
import { fullColor } from '../parts.ts';
import type { Mesh } from './mesh.ts';

/** Sixteen bytes a vertex. Leaves are seen from both sides. */
export function glb(mesh: Mesh, doubleSided: boolean): Promise<Uint8Array> {
  const unit = mesh.reduce((most, { position }) => Math.max(most, ...position.map(Math.abs)), 0);
  const numbers = new Map<string, number>();
  const [positions, normals, colors]: number[][] = [[], [], []];
  const indices = Uint16Array.from(mesh, (corner) => {
    const position = corner.position.map((part) => Math.round((part / unit) * 0x7fff));
    const normal = corner.normal.map((part) => Math.round(part * 0x7f));
    const color = corner.color.map((part) => Math.round(Math.min(part / fullColor, 1) * 0xff));
    const key = `${position} ${normal} ${color}`;
    if (!numbers.has(key)) {
      numbers.set(key, numbers.size);
      positions.push(...position);
      normals.push(...normal);
      colors.push(...color);
    }
    return numbers.get(key) as number;
  });
  const document = new Document();
  document.createExtension(KHRMeshQuantization).setRequired(true);
  const buffer = document.createBuffer();
  const material = document
    .createMaterial()
    .setBaseColorFactor([fullColor, fullColor, fullColor, 1])
    .setMetallicFactor(0)
    .setRoughnessFactor(0.9)
    .setDoubleSided(doubleSided);
  const primitive = document
    .createPrimitive()
    .setMaterial(material)
    .setIndices(document.createAccessor().setArray(indices).setBuffer(buffer));
  const attributes = {
    POSITION: Int16Array.from(positions),
    NORMAL: Int8Array.from(normals),
    COLOR_0: Uint8Array.from(colors),
  };
  for (const [name, values] of Object.entries(attributes))
    primitive.setAttribute(
      name,
      document.createAccessor().setType('VEC3').setArray(values).setNormalized(true).setBuffer(buffer),
    );
  const node = document
    .createNode()
    .setScale([unit, unit, unit])
    .setMesh(document.createMesh().addPrimitive(primitive));
  document.createScene().addChild(node);
  return new WebIO().registerExtensions([KHRMeshQuantization]).writeBinary(document);
}
