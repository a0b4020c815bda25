// The JSON that the page and the server exchange. Times are frames of the film unless they say otherwise.

import type { PlayableFilm, Player, Shot } from '../../review/player/player.js';

/** A value of a script. */
export type Value = null | boolean | number | string | Value[] | Table;
export type Table = { [key: string]: Value | undefined };

/** The path to a value, such as `['works', '2', 'name']`. A list's items are counted from 1. */
export type Keys = string[];

// What the server sends.

/** A value that moves through keys: its path in its cut or title, and each key's frame and ease. */
export type Track = { keys: Keys; frames: number[]; eases: Value[] };

export interface Cut extends Shot {
  /** The cut as the script writes it, but for the other spellings in `spellings.py`. */
  table: Table;
  /** The index of that table, which the repeats of an `each` share. */
  source: number;
  /** The index of the first table whose repeats take turns with its own. Those move together. */
  run: number;
  tracks: Track[];
  /** How many frames the cut can grow by at its start, or null if there is no limit. */
  before: number | null;
  after: number | null;
}

export type Title = { start: number; end: number; table: Table; tracks: Track[] };

/** Where a title is on the picture: its left, top, right and bottom, as shares. A "cut" is one whose own title it is. */
export type TitleBox = { kind: 'cut' | 'title'; index: number; box: number[] };

/** The film's settings and music. Only those that the page reads by name are listed. */
export type Settings = Table & {
  safe_area: { top: number; right: number; bottom: number; left: number };
  bpm?: number;
  /** In seconds. */
  first_beat: number;
  beats_per_bar: number;
};

/** One version of the film, from `summary.py`. */
export interface Film extends PlayableFilm {
  version: number;
  name: string;
  /** The name of the built-in film that it is made from. */
  kind: string;
  output: string | null;
  outputs: string[];
  /** Each output's size and rate in words. The film itself is under "main". */
  formats: Record<string, string>;
  take: string | null;
  /** Whether the take is shown whole, and not through the script's cuts. */
  uncut: boolean;
  /** The outputs that play a take of their own. */
  takeOutputs: (string | null)[];
  /** The other outputs that an edit on the timeline changes too. */
  sharedWith: string[];
  /** The factor on the script's times, which fits its cuts to a duration. */
  stretch: number;
  size: [number, number];
  viewport: [number, number];
  cuts: Cut[];
  titles: Title[];
  /** The shots from which a cut can be taken. */
  visitShots: string[];
  /** Whether somebody visits it, so that it can play a take. */
  visitor: boolean;
  secondCamera: boolean;
  /** The names from the user's model that a setting takes, as its values or as its keys, by that setting. */
  choices: Record<string, string[]>;
  /** A token that changes when the soundtrack does, or null if there is none. */
  sound: string | null;
  values: Settings;
  /** The tables that a setting can go to, the widest first, each with the dotted keys that the user's script sets there. */
  scopes: { keys: Keys; own: string[] }[];
}

export type StudioPlayer = Player<Film>;

/** The script and its film, from `editor.py`. */
export interface State {
  /** A later state has a higher serial. */
  serial: number;
  /** It is null while no version of the script has played. */
  film: Film | null;
  problem: string | null;
  script: string | null;
  /** The edits that will be saved once the script is mended. */
  waiting: { action: string; keys: Keys; index?: number; value: Value }[];
  /** The label of the step that would be undone. */
  undo: string | null;
  redo: string | null;
  takes: string[];
}

/** The preview segments of one version, from `segments.py`. Each holds every `step`th frame of its range. */
export interface SegmentList {
  version: number | null;
  step: number;
  segments: [start: number, end: number, keyIfReady: string | null][];
}

/** The latest render, from `rendering.py`. */
export interface RenderStatus {
  state: 'running' | 'done' | 'failed' | 'cancelled';
  output: string | null;
  done: number;
  total: number;
  seconds: number;
  files?: string[];
  message?: string;
}

/** The part of JSON Schema that `script/json_schema.py` writes and the inspector reads. */
export interface Schema {
  $ref?: string;
  allOf?: Schema[];
  anyOf?: Schema[];
  definitions?: Record<string, Schema>;
  type?: string | string[];
  format?: string;
  description?: string;
  default?: Value;
  enum?: (string | number | boolean)[];
  examples?: (string | number | boolean)[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | false;
  items?: Schema | Schema[];
  minItems?: number;
  maxItems?: number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  'x-setting'?: boolean;
  'x-key'?: Schema;
  'x-excludes'?: string[];
  'x-needs'?: string;
  'x-spread'?: (number | null)[];
  /** What an empty field says. Only the page gives one. */
  placeholder?: string;
}

/** What can be subscribed to. The first four are server-sent events, and the page publishes the rest. */
export interface Topics {
  state: State;
  segments: SegmentList;
  render: RenderStatus;
  notice: string;
  connected: boolean;
  tab: string;
  /** The index of the selected title. */
  title: number | null;
  recording: boolean;
}

// What the page sends. `messages.py` and `edits/` check each.

export interface CameraKey {
  look_at: string | [number, number, number];
  /** Degrees around, degrees above, and distance. */
  orbit: [number, number, number];
}

export interface PictureMessage {
  frame: number;
  /** The pixels that a sharp picture may fill. Without it, the picture is a quick one. */
  box?: [number, number];
  aim: CameraKey | null;
}

export type PickMessage = { frame: number; aim: CameraKey | null; point: [number, number] };

export type ChooseMessage = Pick<Film, 'output' | 'take' | 'uncut'>;

export type ListChange =
  | { action: 'add item' }
  | { action: 'remove item'; index: number }
  | { action: 'move item'; index: number; to: number };

/** One key of the list at `keys` in a cut or a title. */
export type KeyPlace = { kind: 'cut' | 'title'; index: number; keys: Keys; key: number };

export type Change = { gesture?: string } & (
  | ({ keys: Keys; scope: Keys } & ({ action: 'set'; value?: Value } | ListChange))
  | { action: 'set in cut' | 'set in title'; index: number; keys: Keys; value?: Value }
  | { action: 'trim'; index: number; edge: 'start' | 'end'; frame: number; snapped: boolean }
  | { action: 'split'; index: number; frame: number }
  | { action: 'add'; index: number; shot?: string }
  | { action: 'remove' | 'remove title' | 'write out'; index: number; repeats?: boolean }
  | { action: 'move'; index: number; to: number }
  | { action: 'camera'; frame: number; aims: CameraKey[] }
  | ({ action: 'key'; frame?: number; snapped?: boolean; ease?: Value } & KeyPlace)
  | { action: 'add title'; frame: number }
  | { action: 'place title'; index: number; start: number; end: number; snapped: boolean }
  | { action: 'drag title'; kind: 'cut' | 'title'; index: number; frame: number; by: number[] }
);

/** One input of a take. The pointer is in shares of the picture's width and height. */
export interface TakeInput {
  pointer?: [number, number] | null;
  button?: 'down' | 'up';
  scroll?: number;
  zoom?: number;
  key?: string;
}

export type RecordingMessage = { seconds: number; events?: (TakeInput & { t: number })[] };

/** Each path that takes JSON, with its message and its JSON answer. `never` stands for a picture. */
export interface Routes {
  picture: [PictureMessage, never];
  playhead: [{ frame: number }, null];
  choose: [ChooseMessage, State];
  edit: [Change & { seen: number }, State];
  history: [{ back: boolean }, State];
  titles: [{ frame: number }, TitleBox[]];
  camera: [{ frame: number }, { keys: CameraKey[]; frames: number[] }];
  'camera/pick': [PickMessage, CameraKey];
  choices: [PickMessage, Record<string, string>];
  'take/begin': [RecordingMessage, { scrolls: boolean }];
  'take/perform': [RecordingMessage, never];
  'take/end': [RecordingMessage & { save: boolean }, { take?: string }];
  render: [{ output: string | null; draft: boolean }, null];
  'render/cancel': [null, null];
}
