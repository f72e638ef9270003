// Refuses a shell command that would delete a file named notes.md. Exit code 2 blocks, and the model gets the reason.
import { json } from 'node:stream/consumers';

const { command } = (await json(process.stdin)).tool_input;
if (/\brm\b.*\bnotes\.md\b/.test(command)) {
  console.error('Notes are never deleted. Add a note that corrects the old one.');
  process.exit(2);
}
