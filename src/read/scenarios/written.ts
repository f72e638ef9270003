// From a scenario as its file has it to the model, with the checks that a schema cannot make.

import { asStrings, type JsonObject, type JsonPath } from '../../base/text/json.js';
import { didYouMean, quote, sentenceList } from '../../base/text/words.js';
import { parentOf, pathAndParents } from '../../base/tree/file.js';
import { insidePath } from '../../base/tree/tree.js';
import type { ScriptStep, UserMessage } from '../../model/contract/turn.js';
import { patternOf, type Scenario, type TextExpectation } from '../../model/scenario.js';
import { type NamesOfKind, suggestName } from './names.js';

type Texts = string | string[];
type WrittenChecks = Partial<Record<keyof TextExpectation, Texts>>;
type WrittenUser = string | (({ command: string } | { skill: string }) & { arguments?: string });
type WrittenAction =
  | { call: string; with?: JsonObject }
  | { shell: string }
  | { read: string }
  | { write: string; content: string }
  | { edit: string; old: string; new: string }
  | { skill: string; arguments?: string };

/** As `schemas/scenario.schema.json` describes it. */
export interface WrittenScenario {
  name: string;
  needs?: Texts;
  files?: Record<string, string>;
  user?: WrittenUser;
  model?: (WrittenAction & { expect?: WrittenChecks & { blocked?: boolean; error?: boolean } })[];
  expect?: {
    seen?: Texts;
    unseen?: Texts;
    blocked?: boolean;
    files?: Record<string, boolean | string | WrittenChecks>;
  };
}

export interface ScenarioFault {
  at: JsonPath;
  cause: string;
  hint?: string;
  /** It names a part that the plugin lacks. */
  isUnknownPart?: boolean;
}

const NEEDED_KINDS = ['hook', 'rule', 'agent', 'command', 'skill', 'server'];
const ANY_PROMPT = 'Go ahead.';

export class ScenarioReader {
  readonly faults: ScenarioFault[] = [];

  constructor(private readonly namesOf: NamesOfKind) {}

  read(written: WrittenScenario, file: string): Scenario {
    const { name, needs, files = {}, user = ANY_PROMPT, model = [], expect = {} } = written;
    if (model.length === 0 && !written.expect && typeof user === 'string')
      this.#fault(['name'], 'it would test nothing', 'Give it steps under "model", or an "expect".');
    if (expect.blocked && model.length > 0)
      this.#fault(
        ['expect', 'blocked'],
        'no step runs after a blocked prompt',
        'Move it to the step that it is about.',
      );
    return {
      name,
      file,
      needs: asStrings(needs).map((need, index) => this.#need(need, ['needs', index])),
      files: this.#workspace(files),
      user: this.#user(user),
      steps: model.map(({ expect: checks, ...action }, index) => ({
        action: this.#action(action, ['model', index]),
        expect: checks && { ...checks, ...this.#checks(checks, ['model', index, 'expect']) },
      })),
      expect: {
        seen: asStrings(expect.seen),
        unseen: asStrings(expect.unseen),
        blocked: expect.blocked,
        files: this.#byPath(expect.files ?? {}, ['expect', 'files'], (wanted, at) =>
          typeof wanted === 'object' ? this.#checks(wanted, at) : wanted,
        ),
      },
    };
  }

  #user(user: WrittenUser): UserMessage {
    if (typeof user === 'string') return { kind: 'text', text: user };
    const [kind, name] = 'command' in user ? (['command', user.command] as const) : (['skill', user.skill] as const);
    return { kind, name: this.#part(kind, name.replace(/^\//, ''), ['user', kind]), arguments: user.arguments };
  }

  #action(step: WrittenAction, at: JsonPath): ScriptStep {
    const path = (key: string, written: string) => this.#path(written, [...at, key]);
    if ('call' in step) return { kind: 'call', ...this.#tool(step.call, [...at, 'call']), input: step.with ?? {} };
    if ('shell' in step) return { kind: 'shell', command: step.shell };
    if ('read' in step) return { kind: 'read', path: path('read', step.read) };
    if ('write' in step) return { kind: 'write', path: path('write', step.write), content: step.content };
    if ('edit' in step) return { kind: 'edit', path: path('edit', step.edit), old: step.old, new: step.new };
    return { kind: 'skill', name: this.#part('skill', step.skill, [...at, 'skill']), arguments: step.arguments };
  }

  /** Either name may hold a slash itself. */
  #tool(call: string, at: JsonPath): { server: string; tool: string } {
    const servers = this.namesOf('server');
    const server = [...pathAndParents(parentOf(call))].find((name) => servers.includes(name)) ?? parentOf(call);
    const tool = call.slice(server.length + 1);
    if (server && tool) return { server: this.#part('server', server, at), tool };
    const example = `${server || (servers[0] ?? 'server')}/${(!server && call.replace('/', '')) || 'tool'}`;
    this.#fault(at, `${quote(call)} does not name both a server and a tool`, `Write it as ${quote(example)}.`);
    return { server, tool };
  }

  #need(need: string, at: JsonPath): Scenario['needs'][number] {
    const [kind = '', name] = need.split(/:(.*)/s);
    if (!NEEDED_KINDS.includes(kind)) {
      const hint = didYouMean(kind, NEEDED_KINDS) ?? `Write ${sentenceList(NEEDED_KINDS, 'or')}, or "kind:name".`;
      this.#fault(at, `${quote(kind)} is no kind of part`, hint);
    } else if (name !== undefined) this.#part(kind, name, at);
    else if (this.namesOf(kind).length === 0)
      this.faults.push({ at, cause: `the plugin has no ${kind}`, isUnknownPart: true });
    return { kind, name };
  }

  #part(kind: string, name: string, at: JsonPath): string {
    const known = this.namesOf(kind);
    if (known.includes(name)) return name;
    const cause = `the plugin has no ${kind} named ${quote(name)}`;
    this.faults.push({ at, cause, hint: suggestName(name, known), isUnknownPart: true });
    return name;
  }

  #checks({ contains, lacks, matches }: WrittenChecks, at: JsonPath): TextExpectation {
    for (const [index, pattern] of asStrings(matches).entries()) {
      try {
        patternOf(pattern);
      } catch (error) {
        const cause = `${quote(pattern)} is no regular expression (${(error as Error).message.split(': ').at(-1)})`;
        this.#fault([...at, 'matches', index], cause, 'Put a backslash before a literal sign, or use "contains".');
      }
    }
    return { contains: asStrings(contains), lacks: asStrings(lacks), matches: asStrings(matches) };
  }

  #workspace(written: Record<string, string>): Record<string, string> {
    const files = this.#byPath(written, ['files'], (text) => text);
    for (const path of Object.keys(files)) {
      const parent = [...pathAndParents(parentOf(path))].find((each) => Object.hasOwn(files, each));
      if (parent) this.#fault(['files', path], `${quote(parent)} would be both a file and a folder`, 'Rename one.');
    }
    return files;
  }

  #byPath<T, U>(record: Record<string, T>, at: JsonPath, read: (value: T, at: JsonPath) => U): Record<string, U> {
    const entries = new Map<string, U>();
    for (const [written, value] of Object.entries(record)) {
      const path = this.#path(written, [...at, written]);
      if (entries.has(path)) this.#fault([...at, written], `${quote(path)} is there twice`, 'Keep one of them.');
      entries.set(path, read(value, [...at, written]));
    }
    return Object.fromEntries(entries);
  }

  /** The same on every system, so a drive letter and a backslash are refused everywhere. */
  #path(written: string, at: JsonPath): string {
    const path = /^(?:[a-z]:|~(?:\/|$))|[\\\0]/i.test(written) ? undefined : insidePath(written);
    if (path) return path;
    const hint = 'Write a path from the workspace, with "/" between its folders, such as docs/plan.md.';
    this.#fault(at, `${quote(written)} is no file inside the workspace`, hint);
    return written;
  }

  #fault(at: JsonPath, cause: string, hint: string): void {
    this.faults.push({ at, cause, hint });
  }
}
