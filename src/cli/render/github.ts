import { printable } from '../../base/text/printable.js';
import type { Diagnostic } from '../../model/diagnostics/diagnostic.js';

const LEVELS = { error: 'error', warning: 'warning', info: 'notice' };

const data = (text: string) => printable(text).replaceAll('%', '%25');
const property = (text: string) => data(text).replaceAll(':', '%3A').replaceAll(',', '%2C');

/** Workflow commands, which GitHub Actions shows as annotations. */
export function renderAnnotations(diagnostics: readonly Diagnostic[]): string {
  return diagnostics
    .map(({ code, severity, message, hint, path, line = 1, column = 1 }) => {
      const place = path === undefined ? '' : `file=${property(path)},line=${line},col=${column},`;
      return `::${LEVELS[severity]} ${place}title=${code}::${data(message)}%0A${data(hint)}`;
    })
    .join('\n');
}
