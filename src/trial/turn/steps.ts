// Turns a script's steps into one client's calls.

import { join } from 'node:path';
import { uniqueBy } from '../../base/lists.js';
import { didYouMean, quote } from '../../base/text/words.js';
import type { Conversation, OfferedTool, ScriptStep, ToolCall, TurnDriver } from '../../model/contract/turn.js';
import { withoutHash } from '../probe/listing.js';

/** The call, or why the model cannot make one. */
export type Decision = { call: ToolCall } | { absent: string };

type NamedTool = Pick<OfferedTool, 'name' | 'namespace' | 'title'>;

export interface Stage {
  driver: TurnDriver;
  /** The plugin's name in the client. */
  plugin: string;
  project: string;
}

/** Some clients shorten a name from here on. */
const LONG_NAME = 55;

export function decide({ driver, plugin, project }: Stage, step: ScriptStep, conversation: Conversation): Decision {
  const told = conversation.messages.map(({ text }) => text).join('\n');
  switch (step.kind) {
    case 'shell':
      return { call: driver.shell(step.command) };
    case 'read':
      return { call: driver.read(join(project, step.path)) };
    case 'write':
      return { call: driver.write(join(project, step.path), step.content) };
    case 'edit':
      return { call: driver.edit(join(project, step.path), step.old, step.new) };
    case 'skill': {
      if (driver.useSkill) return { call: driver.useSkill(plugin, step.name, step.arguments) };
      const file = driver.skillFile?.(plugin, step.name, told);
      return file
        ? { call: driver.read(file) }
        : { absent: `The model is offered no skill named ${quote(step.name)}.` };
    }
    case 'call': {
      const wanted = toolPrefix(driver, plugin, step.server) + step.tool;
      const tools: NamedTool[] = [
        ...conversation.tools,
        ...(driver.deferredTools?.(told) ?? []).map((name) => ({ name })),
      ];
      // A deferred tool that has been loaded stands in both lists.
      const tool = offeredAs(wanted, uniqueBy(tools, fullName), driver.mcp);
      if (tool) return { call: { name: tool.name, namespace: tool.namespace, input: step.input } };
      const help = didYouMean(wanted, tools.map(fullName)) ?? '';
      return { absent: `The model is offered no tool named ${quote(wanted)}. ${help}`.trim() };
    }
  }
}

export function toolPrefix({ mcp }: TurnDriver, plugin: string, server: string): string {
  return `${mcp.prefix}${mcp.serverName?.(plugin, server) ?? server}${mcp.separator ?? ''}`;
}

export const fullName = ({ namespace, name, title }: NamedTool) =>
  title ?? (namespace ? `${namespace}__${name}` : name);

/** Clients replace odd characters in a tool's name, and cut a long one. Some then add a hash to it. */
function offeredAs(wanted: string, tools: readonly NamedTool[], mcp: TurnDriver['mcp']): NamedTool | undefined {
  const plain = (name: string) => name.replace(/[^a-z\d]/gi, '_');
  const unhashed = (name: string) => plain(name).replace(/_*(?=[a-z]*\d)[a-z\d]{6,12}$/, '');
  const isCut = (name: string) => {
    const [start = '', end = ''] = unhashed(name).split('___');
    const isKept = plain(wanted).startsWith(start) && plain(wanted).endsWith(end);
    return name.length >= LONG_NAME && (isKept || plain(wanted).startsWith(unhashed(name)));
  };
  const tests = [
    (name: string) => name === wanted,
    (name: string) => plain(name) === plain(wanted),
    (name: string) => /[^\w-]/.test(wanted) && unhashed(name) === plain(wanted),
    (name: string) => wanted.length > name.length && isCut(name),
  ];
  return tests
    .map((test) => tools.filter((tool) => test(withoutHash(mcp, fullName(tool)))))
    .find(({ length }) => length === 1)?.[0];
}
