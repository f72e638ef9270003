import type { ErrorCode, YAMLError } from 'yaml';
import { type SyntaxFault, TOO_DEEP } from './parse-json.js';

const CAUSES: Partial<Record<ErrorCode, string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'a value that holds ": " needs quotes',
  DUPLICATE_KEY: 'it has a duplicate key',
  RESOURCE_EXHAUSTION: TOO_DEEP,
};

/** A non-breaking space where YAML needs a plain one, as in text copied from a web page. */
const PASTED_SPACE = /^(?:[ -]*|[ \w-]+:)\u00a0/m;

/** An error in the YAML `text`, in words that name its cause. */
export function yamlFault(text: string, { code, message, pos: [offset] }: YAMLError): SyntaxFault {
  const pasted = PASTED_SPACE.exec(text);
  if (pasted)
    return { cause: 'a non-breaking space stands for a plain one', offset: pasted.index + pasted[0].length - 1 };
  return { cause: CAUSES[code] ?? message.replace(/\s+/g, ' ').replace(/\.$/, ''), offset };
}
