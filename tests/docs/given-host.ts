// What an example that draws into another renderer may use without declaring it. Such examples are only type-checked.
import type { AppBase, CameraComponent } from 'playcanvas';
import type { Snapshot } from 'reprise';
import type { createThreeEffects } from 'reprise/three';
import type { Camera, Mesh, Scene, WebGPURenderer } from 'three/webgpu';

export { bloom } from 'three/addons/tsl/display/BloomNode.js';
export { pass, texture } from 'three/tsl';
export * as THREE from 'three/webgpu';

export declare const renderer: WebGPURenderer;
export declare const scene: Scene;
export declare const camera: Camera;
export declare const crateMesh: Mesh;
export declare const groundMesh: Mesh;
export declare const app: AppBase;
export declare const cameraEntity: { camera: CameraComponent };
export declare const effects: Awaited<ReturnType<typeof createThreeEffects>>;
export declare const snapshot: Snapshot;
export declare const width: number;
export declare const height: number;
export declare const device: GPUDevice;
export declare const color: GPUTexture;
export declare const depth: GPUTexture;
export declare const viewMatrix: Float32Array;
export declare const projectionMatrix: Float32Array;
