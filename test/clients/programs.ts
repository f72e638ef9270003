import { program as claudeCode } from '../../adapters/claude-code/program.js';
import { program as cline } from '../../adapters/cline/program.js';
import { program as codex } from '../../adapters/codex/program.js';
import { program as copilotCli } from '../../adapters/copilot-cli/program.js';
import { program as droid } from '../../adapters/droid/program.js';
import { program as geminiCli } from '../../adapters/gemini-cli/program.js';
import { program as kilo } from '../../adapters/kilo/program.js';
import { program as kimiCode } from '../../adapters/kimi-code/program.js';
import { program as openclaw } from '../../adapters/openclaw/program.js';
import { program as opencode } from '../../adapters/opencode/program.js';
import { program as pi } from '../../adapters/pi/program.js';
import { program as qwenCode } from '../../adapters/qwen-code/program.js';
import { program as vscode } from '../../adapters/vscode/program.js';

export const programs = {
  'claude-code': claudeCode,
  'copilot-cli': copilotCli,
  vscode,
  codex,
  'gemini-cli': geminiCli,
  'qwen-code': qwenCode,
  opencode,
  openclaw,
  cline,
  pi,
  'kimi-code': kimiCode,
  kilo,
  droid,
};
