import { posix } from 'node:path';
import { asString, asText } from '../../../base/text/json.js';
import { quote, sentenceList, slug, unusedName } from '../../../base/text/words.js';
import { type Files, type PluginFile, textFile, textOf } from '../../../base/tree/file.js';
import type { Adapter } from '../../../model/contract/adapter.js';
import type { PromptSyntax } from '../../../model/contract/part-formats.js';
import type { ProjectDocuments } from '../../../model/contract/project-layout.js';
import { type Change, degraded, dropped, translated } from '../../../model/ledger.js';
import { overlayFolder } from '../../../model/settings.js';
import { ROOT_PLACEHOLDER } from '../../../model/standard.js';
import type { PartDocument } from '../../../model/vocabulary.js';
import { formatPartDocument, parsePartDocument } from '../../parts/document.js';
import { inlineImports } from '../../parts/imports.js';
import { readPromptText } from '../../prompt-text.js';
import type { Gathering } from './gathering.js';
import type { ProjectFiles } from './project-files.js';

interface FoundDocument {
  path: string;
  /** Its folders below the client's, then its own name. */
  steps: string[];
  file: PluginFile;
  adapter: Adapter;
  documents: ProjectDocuments;
}

/** Takes a project's commands, agents and rules, and gives the paths that it has accounted for. */
export function gatherDocuments(gathering: Gathering, files: ProjectFiles, source: Files): string[] {
  const found = gathering.context.projects.flatMap(({ adapter, layout }) =>
    (layout.documents ?? []).flatMap((documents) =>
      [...source].flatMap(([path, file]): FoundDocument[] => {
        const below =
          path === documents.path
            ? posix.basename(path)
            : path.startsWith(`${documents.path}/`) && path.slice(documents.path.length + 1);
        if (!below || !documents.ending.test(below) || /(?:^|\/)README\.md$/i.test(below)) return [];
        return [{ path, steps: below.replace(documents.ending, '').split('/'), file, adapter, documents }];
      }),
    ),
  );

  const firstWithText = new Map<string, string>();
  for (const each of found) {
    const { path, documents } = each;
    const content = readPromptText(each.file);
    const text = 'text' in content ? content.text : '';
    const document = 'fault' in content ? { cause: content.fault } : parsePartDocument(path, text);
    if ('cause' in document) {
      gathering.context.findings.report(
        'file-unreadable',
        { file: path },
        `${path} ${document.cause}. It is not converted.`,
      );
      gathering.record('file', path, [dropped(`It ${document.cause}.`)]);
      continue;
    }
    const isRule = documents.kind === 'rule';
    const meaning = isRule ? scopeOf(each, document) : [each.steps, document.fields];
    const identity = JSON.stringify([documents.kind, meaning, document.body.trim()]);
    const twin = firstWithText.get(identity);
    if (twin) {
      gathering.record('file', path, [translated(`It says the same as ${twin}, which is taken.`)]);
      continue;
    }
    firstWithText.set(identity, path);
    const changes = projectOnlyFields(gathering, each, document);
    const [home, written] = isRule
      ? asRule(gathering, files, source, each, document, changes)
      : asPrompt(gathering, files, each, text, changes);
    gathering.put(path, home, written === text ? each.file : textFile(written));
    gathering.record('file', path, [translated(`It moves to ${home}.`)]);
    gathering.parts.push({
      file: home,
      changes: [translated(`It is kept at ${home}. It is not portable.`), ...changes],
    });
  }
  return found.map(({ path }) => path);
}

function scopeOf({ documents }: FoundDocument, { fields }: PartDocument) {
  const { scope, globs = [] } = documents.scope?.(fields) ?? { scope: 'always' };
  return { scope, globs };
}

function projectOnlyFields(
  { context }: Gathering,
  { path, documents }: FoundDocument,
  { fields }: PartDocument,
): Change[] {
  const lost = (documents.projectFields ?? []).filter(
    (key) => fields[key] !== undefined && !/^(?:agent|default)$/.test(asText(fields[key])),
  );
  if (lost.length === 0) return [];
  const note = `${sentenceList(lost.map(quote))}, which ${lost.length > 1 ? 'count' : 'counts'} in a project and not in a plugin.`;
  context.findings.report('restriction-not-converted', { file: path }, `${path} has ${note}`);
  return [degraded(`It has ${note}`)];
}

function unusedHome({ files }: Gathering, { id }: Adapter, name: string, fileOf: (name: string) => string): string {
  const home = (each: string) => `${overlayFolder(id)}/${fileOf(each)}`;
  return home(unusedName(name, (each) => files.has(home(each))));
}

function withPluginPaths(
  { metadata }: Gathering,
  files: ProjectFiles,
  { label }: Adapter,
  syntax: PromptSyntax,
  text: string,
  changes: Change[],
): string {
  const root = syntax.root ?? syntax.usualFolder?.(asText(metadata.name));
  const rewritten = files.rewrite(text, { spell: (path) => `${root ?? ROOT_PLACEHOLDER}/${path}` }, changes);
  if (rewritten !== text && !syntax.root) {
    const how = root ? 'it names the folder where a plugin usually is' : `it gets ${ROOT_PLACEHOLDER} as text`;
    changes.push(degraded(`${label} does not tell it the plugin's folder, so ${how}.`));
  }
  return rewritten;
}

/** A command or agent stays in its client's dialect. */
function asPrompt(
  gathering: Gathering,
  files: ProjectFiles,
  { steps, adapter, documents }: FoundDocument,
  text: string,
  changes: Change[],
): [home: string, text: string] {
  const { command, agent } = adapter.dialect?.formats ?? {};
  const format = (documents.kind === 'command' ? command : agent) as NonNullable<typeof command | typeof agent>;
  const name = steps.join(documents.kind === 'command' && command?.nested ? ':' : '-');
  return [
    unusedHome(gathering, adapter, name, format.file),
    withPluginPaths(gathering, files, adapter, format.syntax, text, changes),
  ];
}

/** A bundle takes its rules from one dialect, so all are written in the one that can say most about when they apply. */
function asRule(
  gathering: Gathering,
  files: ProjectFiles,
  source: Files,
  found: FoundDocument,
  document: PartDocument,
  changes: Change[],
): [home: string, text: string] {
  const hosts = gathering.context.adapters.flatMap((adapter) => {
    const format = adapter.dialect?.formats?.rule;
    return format?.files ? [{ adapter, syntax: format.syntax, ...format.files }] : [];
  });
  const host = hosts.reduce((best, each) => (each.scopes.length > best.scopes.length ? each : best));
  const { path, steps, documents } = found;
  const name = slug(steps.join('-'), 'rule');
  const home = unusedHome(gathering, host.adapter, name, host.file);

  const { text, missing, tooLarge } = inlineImports(document.body, documents.imports, [posix.dirname(path)], source, [
    path,
  ]);
  for (const target of [...missing, ...tooLarge])
    changes.push(degraded(`It imports ${quote(target)}, which stays with the project.`));
  const description = asString(document.fields.description) || name;
  const isOwn = found.adapter === host.adapter && posix.extname(path) === posix.extname(home);
  const written = isOwn
    ? (textOf(found.file) as string)
    : formatPartDocument(home, host.fields?.({ description, ...scopeOf(found, document) }) ?? {}, text.trim());
  return [home, withPluginPaths(gathering, files, host.adapter, host.syntax, written, changes)];
}
