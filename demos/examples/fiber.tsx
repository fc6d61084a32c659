// The quay in React Three Fiber. The first part is all that another program needs.
import { Canvas, useFrame, useThree } from '@react-three/fiber';
import { createContext, type ReactNode, useCallback, useContext, useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import type { Snapshot } from 'reprise';
import { createThreeEffects, type ThreeEffects } from 'reprise/three';
import { type Object3D, WebGPURenderer } from 'three/webgpu';
import { type Box, createQuayWorld, type Quay } from './quay.ts';

const EffectsContext = createContext<ThreeEffects | undefined>(undefined);

/** Draws the canvas's scene with effects in it. `advance` steps your world, and gives the snapshot to show. */
export function Effects({ advance, children }: { advance(elapsed: number): Snapshot; children?: ReactNode }) {
  const { gl, scene } = useThree();
  const [effects, setEffects] = useState<ThreeEffects | Error>();
  useEffect(() => {
    let isMounted = true;
    const starting = createThreeEffects(gl as unknown as WebGPURenderer, scene);
    starting.then((started) => isMounted && setEffects(started), setEffects);
    return () => {
      isMounted = false;
      starting.then((started) => started.dispose(), console.error);
    };
  }, [gl, scene]);
  if (effects instanceof Error) throw effects;
  // A priority above 0 takes the drawing over from Fiber.
  useFrame(({ camera }, elapsed) => effects?.render(advance(elapsed), camera), 1);
  return <EffectsContext value={effects}>{children}</EffectsContext>;
}

/** A ref that keeps its object on an entity. */
export function useAttached(entity: number | string) {
  const effects = useContext(EffectsContext);
  return useCallback(
    (object: Object3D) => {
      effects?.attach(object, entity);
      return () => effects?.detach(object);
    },
    [effects, entity],
  );
}

function BoxMesh({ id, size, color }: Box) {
  return (
    <mesh ref={useAttached(id)} castShadow receiveShadow>
      <boxGeometry args={size} />
      <meshStandardMaterial color={color} roughness={0.8} />
    </mesh>
  );
}

export function QuayScene({ advance, boxes }: Quay) {
  return (
    <Effects advance={advance}>
      <color attach="background" args={[0.3, 0.42, 0.65]} />
      <directionalLight position={[20, 25, 12]} intensity={3} shadow-normalBias={0.05} castShadow>
        <orthographicCamera attach="shadow-camera" args={[-14, 14, 14, -14]} />
      </directionalLight>
      <hemisphereLight args={[0xb0ccff, 0x605848, 1]} />
      {boxes.map((box) => (
        <BoxMesh key={box.id} {...box} />
      ))}
    </Effects>
  );
}

if (typeof document !== 'undefined') {
  const quay = await createQuayWorld();
  createRoot(document.body.appendChild(document.createElement('div'))).render(
    <Canvas
      gl={({ canvas }) => new WebGPURenderer({ canvas: canvas as HTMLCanvasElement, antialias: true }).init()}
      camera={{ position: [3, 5, 16], fov: 50, far: 5000 }}
      shadows="percentage"
      style={{ height: '100vh' }}
    >
      <QuayScene {...quay} />
    </Canvas>,
  );
}
