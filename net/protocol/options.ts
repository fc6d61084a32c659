import type { InputValue } from '../../engine/context.ts';
import { onlyKeys, RepriseError, refuseValue } from '../../engine/error.ts';
import { type Fields, field, type Inputs, type Values } from '../../engine/fields/field.ts';
import { isPlain, type Plain, parseFields } from '../../engine/fields/parse.ts';
import { World } from '../../engine/world.ts';
import { inputText } from '../inputs/input-text.ts';
import type { Predict } from '../inputs/prediction.ts';
import { sessionLimits } from '../limits.ts';
import { requireTransport, type Transport } from '../transports/transport.ts';
import { parseNames, parseSecret } from './messages.ts';

/** The most seconds that `inputDelay` and `maxPrediction` may each stand for. */
const longestSpan = 2;
/** Seconds of the past that a world must keep: its prediction, and the ticks that a desync is traced in. */
const leastWindow = 5;

const spanField = (ticks: number, tickRate: number) =>
  field.integer({ default: ticks, min: 0, max: Math.ceil(longestSpan * tickRate), unit: 'ticks' });

export const inputDelayField = (tickRate: number) => spanField(2, tickRate);

const sharedFields = (tickRate: number) => ({
  inputDelay: inputDelayField(tickRate),
  timeout: field.number({ default: 5, min: 0.1, unit: 's' }),
});

const hostFields = (tickRate: number) => ({
  maxPrediction: spanField(Math.ceil(tickRate / 2), tickRate),
  hashInterval: field.integer({ default: 30, min: 1, unit: 'ticks' }),
  minPlayers: field.integer({ default: 0, min: 0, max: sessionLimits.players }),
  maxPlayers: field.integer({ default: 16, min: 1, max: sessionLimits.players }),
  maxSpectators: field.integer({ default: 32, min: 0 }),
});

const guestFields = { mend: field.boolean({ default: true }) };

type NumberFields = ReturnType<typeof sharedFields> & ReturnType<typeof hostFields> & typeof guestFields;

export type Connect = () => Transport | Promise<Transport>;

export interface SessionOptions extends Inputs<NumberFields> {
  /** The way to the host. A function is called again after a drop. Without this option, the session is the host. */
  readonly transport?: Transport | Connect;
  /** The names of the players at this peer. With none, a guest is a spectator. */
  readonly players?: readonly string[];
  /** Is called once for each tick and each of `players`. */
  input?(player: string, tick: number): InputValue;
  /** The fields that an input has. A guest that sends anything else is removed. */
  readonly inputFields?: Fields;
  /** Guesses another player's input from the last that is known. By default that one holds. */
  predict?(last: InputValue, player: string): InputValue;
  /** Only a guest with the same secret gets these names again. By default it is random. */
  readonly secret?: string;
}

export interface Settings extends Values<NumberFields> {
  readonly transport: Transport | Connect | undefined;
  readonly players: readonly string[];
  readonly inputFields: Fields | undefined;
  readonly secret: string;
  readonly predict: Predict | undefined;
  readInput(player: string, tick: number): string;
}

const otherKeys = ['transport', 'players', 'input', 'inputFields', 'predict', 'secret'];

export function parseOptions(world: World, options: SessionOptions): Settings {
  const { window = Infinity } = World.partsOf(world).history.options;
  if (window < leastWindow)
    throw new RepriseError(`a session needs ${leastWindow} s of the past, and this world's record.window is ${window}`);
  if (!isPlain(options as unknown)) throw refuseValue(['options'], options, 'an object');
  const fields = { ...sharedFields(world.tickRate), ...hostFields(world.tickRate), ...guestFields };
  onlyKeys('option', options, [...Object.keys(fields), ...otherKeys]);
  const { transport, players: names = [], input, inputFields, predict, secret, ...numbers } = options;
  const values = parseFields(fields, numbers, []);
  const misplaced = transport && Object.keys(hostFields(1)).find((key) => (numbers as Plain)[key] !== undefined);
  if (misplaced) throw new RepriseError(`${misplaced} is for the host, and this session is given a transport`);
  if (transport !== undefined && typeof transport !== 'function') requireTransport(transport);
  const players = parseNames(names, ['players'], transport ? sessionLimits.playersPerGuest : values.maxPlayers);
  if (players.length && typeof input !== 'function')
    throw refuseValue(['input'], input, "a function that gives a player's input, since there are players");
  if (predict !== undefined && typeof predict !== 'function') throw refuseValue(['predict'], predict, 'a function');
  if (inputFields !== undefined && !(isPlain(inputFields) && Object.values(inputFields).every((spec) => spec?.kind)))
    throw refuseValue(['inputFields'], inputFields, 'an object of fields, such as { walk: field.number() }');
  if (values.minPlayers > values.maxPlayers)
    throw refuseValue(['minPlayers'], values.minPlayers, `at most maxPlayers, which is ${values.maxPlayers}`);
  return {
    ...values,
    transport,
    players,
    inputFields,
    // `randomUUID` is missing from a page that is served over plain HTTP.
    secret: parseSecret(secret ?? crypto.getRandomValues(new Uint32Array(4)).join('-'), ['secret']),
    predict: predict && ((last, player) => inputText(predict(JSON.parse(last), player), inputFields)),
    readInput: (player, tick) => inputText(input?.(player, tick), inputFields),
  };
}
