import type { Adapter } from '../src/adapter/index.js';
import { claudeCode } from './claude-code/index.js';
import { claudeDesktop } from './claude-desktop/index.js';
import { cline } from './cline/index.js';
import { chatgpt, codex } from './codex/index.js';
import { copilotApp, copilotCli } from './copilot-cli/index.js';
import { cursor, grokBot } from './cursor/index.js';
import { droid } from './droid/index.js';
import { geminiCli } from './gemini-cli/index.js';
import { hermes } from './hermes/index.js';
import { kilo } from './kilo/index.js';
import { kimiCode } from './kimi-code/index.js';
import { kiro } from './kiro/index.js';
import { nanoclaw } from './nanoclaw/index.js';
import { openclaw } from './openclaw/index.js';
import { opencode } from './opencode/index.js';
import { pi } from './pi/index.js';
import { portable } from './portable/index.js';
import { qwenCode } from './qwen-code/index.js';
import { vscode } from './vscode/index.js';

/** In the order of reports. When a source has several manifests, the earlier client's takes precedence. */
export const ADAPTERS: readonly Adapter[] = [
  portable,
  claudeCode,
  copilotCli,
  vscode,
  codex,
  cursor,
  geminiCli,
  kiro,
  opencode,
  qwenCode,
  openclaw,
  hermes,
  nanoclaw,
  claudeDesktop,
  cline,
  pi,
  kimiCode,
  kilo,
  droid,
  chatgpt,
  copilotApp,
  grokBot,
];
