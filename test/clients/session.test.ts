import { beforeAll, describe } from 'vitest';
import { clientIds, describeClient, isAffordable } from './harness.js';
import { inputs } from './session/inputs.js';
import { lifecycle } from './session/lifecycle.js';
import { release } from './session/release.js';
import { servers } from './session/servers.js';
import { Session } from './session/session.js';
import { skillFiles } from './session/skill-files.js';

const TOPICS = { lifecycle, servers, inputs, release, 'skill files': skillFiles };
const SLOWEST = ['openclaw', 'vscode', 'opencode'];

describe.concurrent('a session', () => {
  for (const id of new Set([...SLOWEST, ...clientIds])) {
    if (['kilo', 'cline', 'kimi-code'].includes(id) && !isAffordable(id)) continue;
    describeClient(id, () => {
      const session = new Session(id);
      beforeAll(() => session.run());
      for (const [title, { clients, declare }] of Object.entries(TOPICS)) {
        if (clients.includes(id)) describe(title, () => declare(session));
      }
    });
  }
});
