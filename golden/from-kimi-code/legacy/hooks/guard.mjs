import { json } from 'node:stream/consumers';

const { tool_input: input } = await json(process.stdin);
if (input?.command?.includes('rm ')) {
  console.error('The diary is not for deleting.');
  process.exit(2);
}
