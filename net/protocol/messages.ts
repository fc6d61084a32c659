import { type Path, RepriseError, refuseValue } from '../../engine/error.ts';
import { type Field, field } from '../../engine/fields/field.ts';
import { parseField } from '../../engine/fields/parse.ts';
import { joinBytes } from '../../engine/replay/delta.ts';
import { parseRules } from '../../engine/replay/rules.ts';
import type { Change } from '../inputs/input-log.ts';
import { inputText } from '../inputs/input-text.ts';
import { sessionLimits } from '../limits.ts';

/** Gives a checked value, or throws a `RepriseError`. */
type Parser<Value> = (value: unknown, path: Path) => Value;

function like<Value>(spec: Field<Value, unknown, unknown>): Parser<Value> {
  return (value, path) => parseField(spec, value, path) as Value;
}

function textOf(least: number, most: number): Parser<string> {
  return (value, path) => {
    if (typeof value === 'string' && value.length >= least && value.length <= most) return value;
    throw refuseValue(path, value, `a string of ${least} to ${most} characters`);
  };
}

function listOf<Item>(parseItem: Parser<Item>, most: number): Parser<readonly Item[]> {
  return (value, path) => {
    if (!Array.isArray(value) || value.length > most) throw refuseValue(path, value, `a list of at most ${most}`);
    return value.map((item, index) => parseItem(item, [...path, index]));
  };
}

function parseJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new RepriseError(`${what} is not JSON`, { cause });
  }
}

/** Names that start with @ are the session's own. */
const parseName: Parser<string> = (value, path) => {
  const name = textOf(1, sessionLimits.nameLength)(value, path).normalize();
  if (/^@|\p{Cc}/u.test(name))
    throw refuseValue(path, value, 'a name with no control character, and no @ at its start');
  return textOf(1, sessionLimits.nameLength)(name, path);
};

export function parseNames(
  value: unknown,
  path: Path,
  most: number = sessionLimits.playersPerGuest,
): readonly string[] {
  const names = listOf(parseName, most)(value, path);
  if (new Set(names).size < names.length) throw refuseValue(path, value, 'a list with no name twice');
  return names;
}

export const parseSecret = textOf(1, 256);

const tick = like(field.integer({ min: 0, max: 2 ** 40 }));
const hash = textOf(1, 64);
const mostChanges = 100_000;

const change: Parser<Change> = (value, path) => {
  if (!Array.isArray(value) || value.length !== 3) throw refuseValue(path, value, 'a tick, a player and an input');
  const text = value[2] === null ? null : textOf(1, sessionLimits.inputBytes)(value[2], [...path, 2]);
  const input = text === null ? null : inputText(parseJson(text, 'an input'));
  return [tick(value[0], [...path, 0]), parseName(value[1], [...path, 1]), input];
};
const changes = listOf(change, mostChanges);

export const longestReport = 1000;
/** Deflate looks back no further than this. */
export const longestPacked = 32 * 1024;

const toHost = {
  /** `files` has the hashes of those that the guest has loaded. */
  hello: {
    rules: parseRules,
    players: parseNames,
    secret: parseSecret,
    files: listOf(hash, sessionLimits.knownFiles),
  },
  /** The guest's players give no other input for a tick before `until`. */
  inputs: { until: tick, changes },
  /** The guest has another hash at this tick, and wants the host's state. */
  request: { tick },
  /** What it found when it compared that state with its own. */
  report: { tick, text: textOf(0, longestReport) },
};

const toGuest = {
  /** The match is at `tick`, whose state is on its way. */
  welcome: { tick, maxPrediction: tick, changes },
  /** `known` says, for each player in order of name, how far past `confirmed` their input is known. */
  progress: { confirmed: tick, known: listOf(tick, sessionLimits.players), changes },
  hash: { tick, hash },
  /** The match is over at the tick that was last confirmed. */
  end: {},
  /** Its payload is one asset's files. */
  file: {},
  /** Its payload is a checkpoint without files. `files` has the `src` and the hash of each that the host has loaded. */
  state: { files: listOf(listOf(like(field.string()), 2), 100_000) },
  /** Its payload is another message of this length, deflated. */
  packed: { length: like(field.integer({ min: 1, max: longestPacked })) },
};

type Shapes = Readonly<Record<string, Readonly<Record<string, Parser<unknown>>>>>;

type MessageOf<Of extends Shapes> = {
  [Type in keyof Of]: { readonly type: Type; readonly payload?: Uint8Array } & {
    readonly [Key in keyof Of[Type]]: ReturnType<Of[Type][Key]>;
  };
}[keyof Of];

export type GuestMessage = MessageOf<typeof toHost>;
export type HostMessage = MessageOf<typeof toGuest>;

/** JSON has no bare line feed, so one can part the text from a payload. */
const lineFeed = 10;

/** A message is a JSON list of its type's number and its fields, in the order above, and then any payload. */
function codecOf<Of extends Shapes>(shapes: Of) {
  const types = Object.keys(shapes);
  return {
    write(message: MessageOf<Of>): Uint8Array {
      const type = message.type as string;
      const values = Object.keys(shapes[type]).map((key) => (message as Record<string, unknown>)[key]);
      const text = new TextEncoder().encode(JSON.stringify([types.indexOf(type), ...values]));
      return message.payload ? joinBytes([text, Uint8Array.of(lineFeed), message.payload]) : text;
    },

    read(bytes: Uint8Array): MessageOf<Of> {
      const end = bytes.indexOf(lineFeed);
      const list = parseJson(new TextDecoder().decode(end < 0 ? bytes : bytes.subarray(0, end)), 'a message');
      const type = Array.isArray(list) && Number.isInteger(list[0]) && types[list[0]];
      if (!type) throw refuseValue(['message'], list, 'a list that starts with the number of a kind of message');
      const parsers = Object.entries(shapes[type]);
      if (list.length !== parsers.length + 1) throw refuseValue([type], list, `a list of ${parsers.length + 1}`);
      const fields = parsers.map(([key, parse], index) => [key, parse(list[index + 1], [type, key])]);
      return { type, ...Object.fromEntries(fields), ...(end >= 0 && { payload: bytes.subarray(end + 1) }) };
    },
  };
}

export const guestMessages = codecOf(toHost);
export const hostMessages = codecOf(toGuest);
