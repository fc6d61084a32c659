import { expect, test } from 'vitest';
import { apiReport } from './api-report.ts';

test('docs/api.md matches the declarations; `npm run api` refreshes it', async () => {
  const report = await apiReport();
  for (const part of ['- `createWorld`', '- `math.vec3.cross`', 'seek(tick: number): void', 'chargeMass: Field<'])
    expect(report).toContain(part);
  await expect(report).toMatchFileSnapshot('../../../docs/api.md');
});
