import packageJson from '../../../package.json' with { type: 'json' };
import { CODES } from '../../model/diagnostics/codes.js';
import type { Diagnostic } from '../../model/diagnostics/diagnostic.js';
import { terminalJson } from './terminal.js';

const LEVELS = { error: 'error', warning: 'warning', info: 'note' };

export function renderSarif(diagnostics: readonly Diagnostic[]): string {
  const codes = [...new Set(diagnostics.map(({ code }) => code))];
  const rules = codes.map((id) => ({
    id,
    shortDescription: { text: CODES[id].meaning },
    help: { text: CODES[id].fix },
    defaultConfiguration: { level: LEVELS[CODES[id].severity] },
  }));
  const results = diagnostics.map(({ code, severity, message, hint, path, line = 1, column = 1 }) => {
    const uri = path?.toWellFormed().split('/').map(encodeURIComponent).join('/');
    const physicalLocation = { artifactLocation: { uri }, region: { startLine: line, startColumn: column } };
    return {
      ruleId: code,
      ruleIndex: codes.indexOf(code),
      level: LEVELS[severity],
      message: { text: `${message} ${hint}` },
      locations: uri === undefined ? [] : [{ physicalLocation }],
    };
  });
  return terminalJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'plugport', version: packageJson.version, rules } },
        columnKind: 'utf16CodeUnits',
        results,
      },
    ],
  });
}
