import { posix } from 'node:path';
import { filterEntries } from '../../base/text/json.js';
import { type Mention, pathMentions } from '../../base/text/links.js';
import { type PluginFile, textOf } from '../../base/tree/file.js';
import { insidePath } from '../../base/tree/tree.js';
import { SERVERS_FILE } from '../../model/standard.js';
import type { Conversion } from './conversion.js';

/** A path in the source that some text names. */
interface Mentioned extends Mention {
  target: string;
  /** It is written from the plugin's root, not from the folder of its own file. */
  fromRoot: boolean;
}

const LONGEST_SEARCHED = 2 ** 20;

export function searchableText(file: PluginFile): string {
  return (file.size <= LONGEST_SEARCHED && textOf(file)) || '';
}

/** The paths in `text`, which lies in `file`, that lead to something that `isKnown`. */
export function* mentionsIn(text: string, file: string, isKnown: (path: string) => boolean): Generator<Mentioned> {
  for (const mention of pathMentions(text)) {
    const { path, offset } = mention;
    const before = text.charAt(offset - 1);
    // A bare word such as `notes.md` is a path only as the target of a link or an import.
    if (!path.includes('/') && before !== '(' && !path.startsWith('@')) continue;
    const written = path.replace(/^@/, '').replaceAll('%20', ' ');
    const relative = written.startsWith('/') ? undefined : insidePath(posix.join(posix.dirname(file), written));
    // What follows a placeholder or a variable is taken from the root.
    const rooted =
      written.startsWith('/') && !/[}")]/.test(before)
        ? undefined
        : insidePath(written.replace(/^(?:\w+_ROOT)?\//, ''));
    if (relative && isKnown(relative)) yield { ...mention, target: relative, fromRoot: false };
    else if (rooted && isKnown(rooted)) yield { ...mention, target: rooted, fromRoot: true };
  }
}

/** The text of a file that moves from `from` to `to`, with each path leading where it did. */
export function relinked(
  text: string,
  [from, to]: [string, string],
  isKnown: (path: string) => boolean,
  locate: (path: string) => string,
): string {
  let [result, copied] = ['', 0];
  for (const { path, offset, target, fromRoot } of mentionsIn(text, from, isKnown)) {
    const [, prefix = '', written = '', slash = ''] = /^(@?(?:\w+_ROOT\/|\/)?)(.*?)(\/?)$/.exec(path) ?? [];
    const base = fromRoot ? '' : posix.dirname(to);
    if (insidePath(posix.join(base, written.replaceAll('%20', ' '))) === locate(target)) continue;
    const moved = posix.relative(`/${base}`, `/${locate(target)}`).replaceAll(' ', '%20') || '.';
    result += `${text.slice(copied, offset)}${prefix}${moved}${slash}`;
    copied = offset + path.length;
  }
  return result + text.slice(copied);
}

/** The text that the portable files will hold and that may name files: servers, settings and clients' fields. */
export function configurationText(conversion: Conversion): string {
  const fields = conversion.context.views.map((view) =>
    filterEntries(conversion.untaken(view), (_, value) => ![value].flat().every((item) => typeof item === 'string')),
  );
  return [
    textOf(conversion.files.get(SERVERS_FILE)),
    JSON.stringify([conversion.settings.servers, conversion.settings.overrides, fields]),
  ].join('\n');
}
