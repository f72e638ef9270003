import type { JsonPath } from '../../base/text/json.js';
import { CODES, type Code } from './codes.js';

export type Severity = 'error' | 'warning' | 'info';

export interface CodeInfo {
  severity: Severity;
  /** What the code means, for the manual and SARIF. */
  meaning: string;
  /** The hint, unless the finding has a better one. */
  fix: string;
}

export interface Diagnostic {
  code: Code;
  severity: Severity;
  message: string;
  hint: string;
  /** From the plugin's root. */
  file?: string;
  /** From the working folder, for a finding that belongs to no plugin. */
  path?: string;
  line?: number;
  column?: number;
  /** The offending line. Left out when it may hold a credential. */
  excerpt?: string;
  /** The target that the finding is about. */
  target?: string;
  /** The part that the target loses. */
  part?: { kind: string; name: string };
}

/** A place in a plugin: a JSON path or frontmatter key, a text offset, or the whole file. */
export interface Place {
  file: string;
  at?: JsonPath;
  /** Point at the key rather than its value. */
  onKey?: boolean;
  offset?: number;
}

export function within(place: Place, ...steps: JsonPath): Place {
  return { file: place.file, at: [...(place.at ?? []), ...steps] };
}

export type Details = Partial<
  Pick<Diagnostic, 'hint' | 'file' | 'path' | 'target' | 'part' | 'line' | 'column' | 'severity'>
>;

export function diagnostic(code: Code, message: string, { hint, severity, ...details }: Details = {}): Diagnostic {
  return { code, severity: severity ?? CODES[code].severity, message, ...details, hint: hint ?? CODES[code].fix };
}

/** For a fault that this run goes on past. */
export function asWarning(found: Diagnostic): Diagnostic {
  return found.severity === 'error' ? { ...found, severity: 'warning' } : found;
}

export function fails(diagnostics: readonly Diagnostic[], strict = false): boolean {
  return diagnostics.some(({ severity }) => severity === 'error' || (strict && severity === 'warning'));
}
