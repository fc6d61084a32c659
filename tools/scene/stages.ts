// Scenes that the tools make up: round a model or an effect that is opened alone, and to start a new one from.
import { RepriseError, type Scene } from 'reprise';

/** Ground, a sun and a camera. */
export const emptySceneText = `{
  "format": 1,
  "duration": 10,
  "entities": [
    { "name": "ground", "shape": { "kind": "plane" } },
    { "name": "sun", "sun": {} },
    { "name": "main", "transform": { "position": [0, 5, 14] }, "camera": { "target": [0, 1, 0] } }
  ]
}
`;

/** The text of a scene that is one model in the sun, or one effect over dark ground. */
export function stageText(src: string, kind: 'model' | 'effect'): string {
  const entities: Scene['entities'] =
    kind === 'model'
      ? [{ name: src, shape: { kind: 'mesh', src } }, { sun: {} }]
      : [
          { name: src, transform: { position: [0, 1, 0] }, effect: { src } },
          { shape: { kind: 'plane' }, material: { color: [0.08, 0.08, 0.08] } },
          { sun: { intensity: 1 } },
          { transform: { position: [0, 3, 10] }, camera: { target: [0, 2, 0] } },
        ];
  return JSON.stringify({ entities }, null, 2);
}

/** Makes a `catch` handler that names the staged file, in place of a line in a scene that the user never wrote. */
export function inStagedFile(file: string): (error: Error) => never {
  return (error) => {
    if (!(error.cause instanceof Error)) throw error;
    throw new RepriseError(`${file}: ${error.cause.message}`, { cause: error.cause });
  };
}
