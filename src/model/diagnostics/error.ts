import type { Code } from './codes.js';
import { type Details, type Diagnostic, diagnostic } from './diagnostic.js';

/** The job could not be done at all. Faults in a plugin are reported as diagnostics instead. */
export class PlugportError extends Error {
  override readonly name = 'PlugportError';
  readonly diagnostic: Diagnostic;

  constructor(code: Code, message: string, details?: Details) {
    super(message);
    this.diagnostic = diagnostic(code, message, details);
  }
}

const SYSTEM_FAULTS: Record<string, [cause: string, hint: string]> = {
  EACCES: ['permission denied', 'Change its permissions, or choose another path.'],
  EPERM: ['the operation is not permitted', 'Change its permissions, or choose another path.'],
  EROFS: ['the file system is read-only', 'Choose a path on a writable disk.'],
  ENOSPC: ['the disk is full', 'Free some space and run the command again.'],
  EDQUOT: ['the disk quota is used up', 'Free some space and run the command again.'],
  EFBIG: ['a file would be larger than the disk or the quota allows', 'Choose a path on another disk.'],
  EBUSY: ['another program is using it', 'Close that program and run the command again.'],
  EEXIST: ['something of that name is in the way', 'Move it, or choose another path.'],
  EISDIR: ['it is a folder, not a file', 'Choose another path.'],
  ENOTDIR: ['a part of the path is a file, not a folder', 'Choose another path.'],
  ELOOP: ['it is a symbolic link that loops', 'Repair or remove the link.'],
  ENAMETOOLONG: ['the name is too long', 'Use a shorter path.'],
  ENOENT: ['it does not exist', 'Check the path.'],
};

const VERBS: Record<string, string> = {
  copyfile: 'copy',
  lstat: 'read',
  mkdir: 'create',
  mkdtemp: 'create',
  realpath: 'read',
  rename: 'move',
  scandir: 'list',
  stat: 'read',
  unlink: 'remove',
};

/** Any thrown value as one diagnostic, so that no failure shows a stack trace. */
export function explainError(error: unknown): Diagnostic {
  if (error instanceof PlugportError) return error.diagnostic;
  const { code, syscall, path, dest, message } = error as NodeJS.ErrnoException & { dest?: string };
  if (!code || !syscall) return diagnostic('internal-error', message ?? String(error));
  const [cause, hint] = SYSTEM_FAULTS[code] ?? [message, undefined];
  const action = `${VERBS[syscall] ?? syscall} ${path ?? 'a file'}${dest ? ` to ${dest}` : ''}`;
  return diagnostic('file-system-error', `Cannot ${action}: ${cause}.`, { path, hint });
}
