// The process that `plugport test` starts inside its isolation: one order on stdin, one reply on stdout.

import { json } from 'node:stream/consumers';
import { ADAPTERS } from '../../adapters/index.js';
import { type Order, perform } from '../trial/job.js';

const reply = await perform(ADAPTERS, (await json(process.stdin)) as Order).then(
  (result) => ({ result }),
  (error: Error) => ({ error: error.message }),
);
process.stdout.write(JSON.stringify(reply), () => process.exit());
