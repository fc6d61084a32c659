import { testInstalled } from './installed.ts';

testInstalled(
  async (folder, succeed) =>
    `./${await succeed(`npm pack --ignore-scripts --silent --pack-destination "${folder}"`, '.')}`,
);
