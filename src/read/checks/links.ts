import { posix } from 'node:path';
import { LIMITS } from '../../base/limits.js';
import { uniqueBy } from '../../base/lists.js';
import { pathMentions } from '../../base/text/links.js';
import { didYouMean, quote } from '../../base/text/words.js';
import { parentOf, textOf } from '../../base/tree/file.js';
import { childPath, exists, type FileTree, fileAt, insidePath } from '../../base/tree/tree.js';
import { anyOf, placeholdersFor } from '../../model/placeholders.js';
import { overlayFolder } from '../../model/settings.js';
import { neutralParts } from '../parts/read.js';
import { Passage } from '../references/passage.js';
import type { Check, Checking } from './check.js';
import { whyLeftOut } from './server-paths.js';

/** A text of the plugin that may point at its files. */
interface Linking {
  title: string;
  file: string;
  text: string;
  /** Where a relative path starts, and where one after the plugin's placeholder does. The likeliest comes first. */
  folders: string[];
  roots: string[];
  isSkill: boolean;
}

interface Pointer {
  offset: number;
  /** The files that it may mean. */
  paths: string[];
  /** It surely means a file of the plugin, not one of the user's project or of an example. */
  certain: boolean;
}

/** The folders that the skill standard names. */
const SKILL_MATERIAL = /^(?:\.\/)?(?:references?|scripts|assets)\//;

/** A file that a skill, command, agent or rule points at must be there, and must ship. */
export const checkLinks: Check = (checking) => {
  const { plugin, tree, findings, adapters } = checking;
  const afterRoot = new RegExp(`(?:${anyOf(placeholdersFor('root', adapters)).source})$`);
  const leavesOut = [...plugin.leftOut.values()].some((reason) => ['ignored', 'unlisted', 'excluded'].includes(reason));

  for (const linking of linkingTexts(checking)) {
    const { title, file } = linking;
    const reported = new Set<string>();
    for (const { paths, offset, certain } of pointersIn(linking, tree, afterRoot, leavesOut)) {
      if (reported.size === LIMITS.namesPerText) {
        const message = `${title} has ${reported.size} links that lead nowhere, so those after them are not checked.`;
        findings.report('check-incomplete', { file, offset }, message);
        break;
      }
      const path = paths.find((each) => exists(tree, each)) ?? paths[0];
      if (!path || reported.has(path) || /(?:^|\/)\.env/.test(path)) continue;
      const leftOut = leavesOut && fileAt(tree, path) && whyLeftOut(plugin, path);
      if (leftOut) {
        findings.report('file-left-out', { file, offset }, `${title} refers to ${path}, ${leftOut.clause}.`, {
          hint: leftOut.hint,
        });
      } else if (certain && !exists(tree, path)) {
        const hint = hintFor(tree, path);
        findings.report(
          'link-broken',
          { file, offset },
          `${title} refers to ${path}, which the plugin does not have.`,
          { hint },
        );
      } else continue;
      reported.add(path);
    }
  }
};

/** The file may have moved one folder down, or be misspelt. */
function hintFor(tree: FileTree, path: string): string | undefined {
  const [folder, name] = [parentOf(path), posix.basename(path)];
  const below = tree.list(folder).find((each) => fileAt(tree, posix.join(folder, each, name)));
  return below ? `It is in the folder ${quote(below)}.` : didYouMean(name, tree.list(folder));
}

function linkingTexts({ plugin, adapters }: Checking): Linking[] {
  const { commands, agents, rules } = neutralParts(plugin, adapters);
  const parts = uniqueBy(
    [...commands, ...agents, ...rules].filter(({ source }) => source.path !== undefined),
    ({ file }) => file,
  );
  return [
    ...plugin.skills.map(({ name, file, text, folder }) => ({
      title: `Skill ${quote(name)}`,
      file,
      text,
      folders: [folder],
      roots: [''],
      isSkill: true,
    })),
    ...parts.map(({ kind, name, file, source, dialect }) => ({
      title: `The ${kind} ${quote(name)}`,
      file,
      text: textOf(plugin.files.get(file)) ?? '',
      // An overlay's file is read from where it lies in the bundle.
      folders: [source.path ?? file, file].map(parentOf),
      roots: ['', overlayFolder(dialect)],
      isSkill: false,
    })),
  ];
}

function* pointersIn(
  { text, folders, roots, isSkill }: Linking,
  tree: FileTree,
  afterRoot: RegExp,
  leavesOut: boolean,
): Generator<Pointer> {
  if (!leavesOut && !text.includes('](') && !text.includes('}/')) return;
  const passage = new Passage({ text });
  for (const { path: mention, offset } of pathMentions(text)) {
    const written = mention.replaceAll('%20', ' ');
    const from = (bases: string[]) => bases.flatMap((base) => insidePath(posix.join(base || '.', written)) ?? []);
    const startsInPlugin = (bases: string[]) => {
      const [top = '', ...rest] = posix.normalize(written).replace(/^\//, '').split('/');
      return rest.length > 0 && bases.some((base) => exists(tree, childPath(base, top)));
    };
    const after = text.charAt(offset + mention.length);

    if (written.startsWith('/')) {
      if (!afterRoot.test(passage.before(offset))) continue;
      const isFile = /\.[a-z]\w*$/i.test(written) && !/[<{[$*]/.test(after);
      yield { offset, paths: from(roots), certain: isFile && startsInPlugin(roots) };
    } else if (text.startsWith('](', offset - 2) && /[)#]/.test(after) && passage.settingAt(offset) === 'prose') {
      const isInPlugin =
        written.startsWith('../') ||
        startsInPlugin(folders) ||
        (isSkill && (SKILL_MATERIAL.test(written) || /^(?:\.\/)?[^/]+\.md$/.test(written)));
      yield { offset, paths: [...from(folders), ...from(roots)], certain: isInPlugin };
    } else if (isSkill && leavesOut) yield { offset, paths: from(folders), certain: false };
  }
}
