import { buoy, rowingBoat } from './boat.ts';
import { boulder, container, drum, sandbag, wallSlab, watchtower } from './camp.ts';
import { glb } from './glb.ts';
import { patrolHull, patrolTopsides } from './patrol-boat.ts';
import { birch, reeds, spruce } from './plants.ts';
import { arenaBay, banner, damWings } from './stonework.ts';
import { tankHull, tankTurret } from './tank.ts';
import { townModels } from './town.ts';
import { parasol, villa } from './villa.ts';

const plants = { spruce, birch, reeds };
const solids = {
  ...townModels,
  boulder,
  container,
  drum,
  sandbag,
  watchtower,
  banner,
  buoy,
  villa,
  parasol,
  'wall-slab': wallSlab,
  'rowing-boat': rowingBoat,
  'patrol-hull': patrolHull,
  'patrol-topsides': patrolTopsides,
  'dam-wings': damWings,
  'arena-bay': arenaBay,
  'tank-hull': tankHull,
  'tank-turret': tankTurret,
};

export function modelFiles(): Promise<[string, Uint8Array][]> {
  return Promise.all(
    Object.entries({ ...plants, ...solids }).map(
      async ([name, make]): Promise<[string, Uint8Array]> => [`${name}.glb`, await glb(make(), name in plants)],
    ),
  );
}
