import { LIMITS } from '../base/limits.js';
import { type PluginFile, readText } from '../base/tree/file.js';

/** What starts a placeholder or an inclusion in some client. Each may have to be written anew for every target. */
const MARK = /[$@!]|\{\{/g;

/** Why the text of a skill, command, agent or rule is too much to translate. */
export function marksFault(text: string): string | undefined {
  const most = LIMITS.marksPerPrompt;
  if (text.length <= most || (text.match(MARK)?.length ?? 0) <= most) return undefined;
  return `has more than ${most.toLocaleString('en')} of the marks $, @, ! and {{; move its code or data into other files`;
}

/** The text of a skill, command, agent or rule, or why it is not read. */
export function readPromptText(file: PluginFile): { text: string } | { fault: string } {
  const read = readText(file, LIMITS.definitionBytes);
  const fault = 'text' in read && marksFault(read.text);
  return fault ? { fault } : read;
}
