import type { ClientNames } from '../../src/adapter/dialects.js';
import { tools } from './tools.js';

const QUALIFIED = '<plugin>:<name>';

export const names: ClientNames = {
  tools: tools.builtIn,
  unoffered: ['glob', 'grep', 'list', 'todo'],
  otherTools: [
    ...['EnterPlanMode', 'ExitPlanMode', 'EnterWorktree', 'ExitWorktree', 'SlashCommand', 'ToolSearch', 'BashOutput'],
    ...['TaskCreate', 'TaskUpdate', 'TaskGet', 'TaskOutput', 'TaskStop', 'TeamCreate', 'TeamDelete'],
    ...['CronCreate', 'ScheduleWakeup', 'Monitor', 'LSP'],
  ],
  agents: { general: 'general-purpose', explore: 'Explore' },
  mcp: { ...tools.mcp, separator: '__', marksOrigin: true },
  parts: {
    skill: { called: [QUALIFIED, '<name>'], typed: [`/${QUALIFIED}`, '/<name>'] },
    command: { called: [QUALIFIED], typed: [`/${QUALIFIED}`] },
    agent: { called: [QUALIFIED] },
  },
  binOnPath: true,
};
