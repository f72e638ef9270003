import type { JsonObject } from '../../base/text/json.js';
import type { Tools } from '../../model/contract/part-formats.js';
import type { BuiltInCalls, ToolCall } from '../../model/contract/turn.js';
import type { ToolArgument } from '../../model/vocabulary.js';

type Kind = keyof BuiltInCalls;

/** The further arguments that a tool insists on. */
export type RequiredArguments = Partial<Record<Kind, JsonObject>>;

/** The calls as a client's table of tools spells them. */
export function builtInCalls({ builtIn }: Tools, required: RequiredArguments = {}): BuiltInCalls {
  const call = (kind: Kind, values: Partial<Record<ToolArgument, string>>): ToolCall => {
    const { names: [name = kind] = [], args = {} } = builtIn[kind] ?? {};
    const spelled = Object.entries(values).map(([key, value]) => [args[key as ToolArgument] ?? key, value]);
    return { name, input: { ...Object.fromEntries(spelled), ...required[kind] } };
  };
  return {
    shell: (command) => call('shell', { command }),
    read: (path) => call('read', { path }),
    write: (path, content = 'text') => call('write', { path, content }),
    edit: (path, old, replacement) => call('edit', { path, old, new: replacement }),
  };
}
