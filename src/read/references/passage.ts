import { LIMITS } from '../../base/limits.js';
import type { AgentRole, NamedKind } from '../../model/contract/names.js';
import type { Tool } from '../../model/vocabulary.js';

export interface NamedPart {
  kind: NamedKind;
  name: string;
}

/** What a name in a text stands for. */
export type Meaning =
  /** Without `tool`, the whole server. */
  | { is: 'mcp-tool'; server: string; tool?: string }
  /** A tool of a server that the plugin does not bring. `prefix` is how its spelling starts. */
  | { is: 'foreign-tool'; prefix: string; ofOneClient: boolean }
  /** Without `tool`, only its own client has it. The text may say that it is `forbidden`. */
  | { is: 'tool'; tool?: Tool; forbidden: boolean }
  /** The argument that picks an agent. */
  | { is: 'agent-argument' }
  | { is: 'agent'; role: AgentRole }
  /** `plain` is prose, as in "the reviewer agent". The likeliest part comes first. */
  | { is: 'part'; form: 'called' | 'typed' | 'plain'; parts: readonly NamedPart[] }
  | { is: 'program' };

export type NameInText = Meaning & {
  written: string;
  offset: number;
  /** The text may mean the spelling itself, as an example does, so it must not be replaced. */
  quoted?: boolean;
};

/** A text that is searched for names. */
export interface Source {
  text: string;
  /** The target whose dialect it is written in. A skill has none. */
  dialect?: string;
  /** What says what the text is about: its part's description. */
  subject?: string;
  /** It is a file beside a skill, or all of it is a shell script. */
  is?: 'attachment' | 'script';
}

export type Setting = 'prose' | 'inline-code' | 'shell-block' | 'other-block';

const SETTINGS: readonly Setting[] = ['prose', 'inline-code', 'shell-block', 'other-block'];
const SHELL_LANGUAGE = /^(?:!|(?:ba|z)?sh|shell|console|)$/;
const NEAR = 200;

/** A Markdown text, and what surrounds each place in it. */
export class Passage {
  readonly text: string;
  /** A search of it has stopped at the limit. */
  isCutShort = false;
  #settings?: Uint8Array;

  constructor(readonly source: Source) {
    this.text = source.text;
  }

  /** The matches of a global pattern, up to the limit. */
  matches(pattern: RegExp): RegExpExecArray[] {
    const found: RegExpExecArray[] = [];
    for (const match of this.text.matchAll(pattern)) {
      if (found.push(match) <= LIMITS.namesPerText) continue;
      this.isCutShort = true;
      return found.slice(0, -1);
    }
    return found;
  }

  /** The nearest part of the line, so that a long line costs no more than a short one. */
  before(offset: number): string {
    const near = this.text.slice(Math.max(0, offset - NEAR), offset);
    return near.slice(near.lastIndexOf('\n') + 1);
  }

  after(offset: number): string {
    return this.text.slice(offset, offset + NEAR).split('\n', 1)[0] ?? '';
  }

  lineAround(offset: number): string {
    return this.before(offset) + this.after(offset);
  }

  settingAt(offset: number): Setting {
    if (this.source.is === 'script') return 'shell-block';
    this.#settings ??= settingsOf(this.text);
    return SETTINGS[this.#settings[offset] ?? 0] ?? 'prose';
  }

  isInBlock(offset: number): boolean {
    return this.settingAt(offset).endsWith('block');
  }
}

function settingsOf(text: string): Uint8Array {
  const settings = new Uint8Array(text.length);
  const mark = (setting: Setting, start: number, length: number) =>
    settings.fill(SETTINGS.indexOf(setting), start, start + length);
  let block: { fence: string; setting: Setting } | undefined;
  for (const { 0: line, index } of text.matchAll(/.+/g)) {
    const [, fence, language = ''] = /^[\s>]*(`{3,}(?![^`]*`)|~{3,})\s*(\S*)/.exec(line) ?? [];
    if (block && fence?.startsWith(block.fence) && language === '') block = undefined;
    else if (block) mark(block.setting, index, line.length);
    else if (fence) block = { fence, setting: SHELL_LANGUAGE.test(language) ? 'shell-block' : 'other-block' };
    else for (const code of line.matchAll(/`[^`]+`/g)) mark('inline-code', index + code.index, code[0].length);
  }
  return settings;
}

/** Finds one kind of name. */
export type Finder = (passage: Passage) => NameInText[];
