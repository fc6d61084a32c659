import { RepriseError, type Scene } from 'reprise';

/** The text of a scene that is one model in the sun. */
export function loneModelScene(src: string): string {
  const scene: Scene = { entities: [{ name: src, shape: { kind: 'mesh', src } }, { sun: {} }] };
  return JSON.stringify(scene, null, 2);
}

/** Makes a `catch` handler that names the model's file, in place of a line in a scene that the user never wrote. */
export function inModelFile(file: string): (error: Error) => never {
  return (error) => {
    throw error.cause instanceof Error ? new RepriseError(`${file}: ${error.cause.message}`) : error;
  };
}
