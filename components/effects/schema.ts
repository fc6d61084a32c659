import { type JsonSchema, listOf, objectOf, propertiesOf, reference, schemaOfFile } from '../../engine/scene/schema.ts';
import { definitionFields } from './definition.ts';
import { layerFields } from './layer.ts';
import { effectLimits } from './limits.ts';

/** A JSON Schema of effect files, for editors. It knows each field's forms and range, and not the rules between fields. */
export function effectSchema(): JsonSchema {
  const layers = (least: number): JsonSchema => listOf(reference('layer'), least, effectLimits.layers);
  const children = { description: "Layers that are emitted from each of this one's particles", ...layers(0) };
  return schemaOfFile('Reprise effect', {
    ...objectOf({ ...propertiesOf(definitionFields), layers: layers(1) }, ['layers']),
    definitions: { layer: objectOf({ ...propertiesOf(layerFields), children }, ['name']) },
  });
}
