import { chatCompletions } from '../../src/turn/protocols.js';
import type { TurnDriver } from '../../src/turn/turn.js';
import { program } from './program.js';

export const turn: TurnDriver = {
  protocol: chatCompletions,
  shell: (command) => ({ name: 'bash', input: { command, description: 'A check' } }),
  command: (plugin, name) => `/${plugin}:${name}`,
  run: (sandbox, origin, prompt) =>
    sandbox.run([program.command, '-p', prompt, '--allow-all-tools'], {
      env: {
        COPILOT_OFFLINE: 'true',
        COPILOT_AUTO_UPDATE: 'false',
        COPILOT_MODEL: 'mock',
        COPILOT_PROVIDER_BASE_URL: `${origin}/v1`,
        XDG_CACHE_HOME: sandbox.cache,
      },
    }),
};
