import { generateContent } from '../../src/turn/protocols.js';
import type { TurnDriver } from '../../src/turn/turn.js';
import { program } from './program.js';

export const turn: TurnDriver = {
  protocol: generateContent,
  shell: (command) => ({ name: 'run_shell_command', input: { command } }),
  command: (_, name) => `/${name}`,
  run: (sandbox, origin, prompt) =>
    sandbox.run([program.command, '-m', 'gemini-2.5-flash', '--yolo', '-p', prompt], {
      env: {
        GEMINI_CLI_TRUST_WORKSPACE: 'true',
        GEMINI_CLI_NO_RELAUNCH: 'true',
        GEMINI_API_KEY: 'dummy',
        GOOGLE_GEMINI_BASE_URL: origin,
      },
    }),
};
