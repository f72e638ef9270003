import type { PartFormats } from '../../src/adapter/dialects.js';
import type { Traits } from '../../src/adapter/index.js';

/** Each skill is a command too, and is filled in like one. OpenCode reads no mark in a skill. */
export function skillsOf({ command }: PartFormats): Traits['skills'] {
  const { file: _, root: __, ...syntax } = command?.syntax ?? {};
  return {
    nested: 'inside-skills',
    userOnly: { byLayout: 'The generated module denies it to the model, and the user starts it as a command.' },
    syntax,
    fillsOnlyForUser: true,
  };
}
