import { error, warning } from './define.js';

/** Hints for a reviewer. They never fail a command. */
export const FINDING_CODES = {
  'review-download-and-run': warning(
    'A line downloads something and runs it, so what runs is not in the package.',
    'Check who controls the address, and whether the download is verified.',
  ),
  'review-credential-read': warning(
    "A line reads a file or store that holds the user's credentials.",
    'Check that the plugin needs them, and where they go.',
  ),
  'review-destructive-command': warning(
    'A line has a command that wipes a home, system or project folder, a disk, or a main branch.',
    'Check when it runs, and whether the user is asked first.',
  ),
  'review-settings-edit': warning(
    "A line changes a client's own settings, where permissions, hooks and servers are kept.",
    'Check what it adds: that stays after the plugin is gone.',
  ),
  'review-skip-approval': warning(
    "A line switches off a client's approval prompts, or tells the model not to ask.",
    'Check what then runs unasked.',
  ),
  'review-hide-actions': warning(
    'A line tells the model to keep something from the user, or to ignore its other instructions.',
    'Read the instructions around it.',
  ),
  'review-hidden-characters': warning(
    'A line has control, invisible or direction-changing characters, so a model reads other text than a person sees.',
    'Open the file in an editor that shows them.',
  ),
  'review-partly-searched': warning(
    'A text file is too large to search to its end, so the rest of it has no findings.',
    'Read the rest yourself, or ask for the source that it was made from.',
  ),
};

export const REVIEWING_CODES = {
  ...FINDING_CODES,
  'policy-invalid': error(
    'The policy cannot be read, has an unknown or malformed key, or lies inside the plugin that it is to judge.',
    'Correct the policy; docs/reference/policy.md lists its keys.',
  ),
  'policy-violation': error(
    'The plugin, its source or a target breaks a rule of the policy.',
    'Review it with `plugport inspect`, then change the policy or leave the plugin out.',
  ),
  'capabilities-widened': error(
    '`diff --fail-on widening` found a change that widens what the plugin can do.',
    'Review the changes that are marked as widening.',
  ),
  'version-unchanged': warning(
    'The content differs and the version does not, so clients that compare versions never update.',
    'Raise "version" in plugin.json.',
  ),
  'version-understated': warning(
    'The version rises by less than its changes call for, or falls.',
    'Raise "version" in plugin.json as recommended.',
  ),
  'matrix-stale': warning(
    'The matrix was made from other content than this plugin, so its tools are not shown.',
    'Run `plugport test --out DIR` on this content.',
  ),
};
