import { posix } from 'node:path';
import { lineBreakOf, yamlString } from '../../base/text/frontmatter.js';
import type { Json } from '../../base/text/json.js';
import { isCutAtHash } from '../../base/text/mend-frontmatter.js';
import { quote, slug, unusedName } from '../../base/text/words.js';
import { filesUnder, type PluginFile, textFile } from '../../base/tree/file.js';
import { type Change, cosmeticLoss, degraded, dropped, translated } from '../../model/ledger.js';
import { overlayFolder } from '../../model/settings.js';
import { SKILL_FILE, SKILLS_FOLDER } from '../../model/standard.js';
import { descriptionFault, isLegalSkillName, nameFault } from '../standard/skill-rules.js';
import { readSkillFile } from '../standard/skills.js';
import type { Conversion } from './conversion.js';
import { type FoundSkill, findSkills, isPortableSkillFolder } from './find-skills.js';
import { mendSkill } from './mend-skill.js';
import { relinked } from './mentions.js';
import { moveFolders, type SkillMove } from './move-skills.js';
import { placeOf, type View } from './views.js';

type PlacedSkill = SkillMove & { name: string };

/** Puts each skill at `skills/<name>/`, valid. `verbatim` holds the files that must keep their bytes. */
export function convertSkills(conversion: Conversion, pluginName: string, verbatim: ReadonlySet<string>): void {
  const { found, unlisted } = findSkills(conversion);
  if (!conversion.moves) keepMisplaced(conversion, found);
  if (conversion.context.purpose === 'extras') return;

  const shelved: SkillMove[] = [];
  for (const folder of unlisted) {
    conversion.ledger.push(cosmeticLoss('skill', folder, 'No manifest lists it, so it stays switched off.'));
    if (!isPortableSkillFolder(folder)) {
      // Some clients load whatever lies under `skills/`.
      if (conversion.moves) shelved.push({ folder, destination: `unlisted-${folder}`, changes: [] });
      continue;
    }
    for (const path of filesUnder(conversion.files, folder).keys()) {
      conversion.files.delete(`${folder}/${path}`);
      conversion.ledger.push(cosmeticLoss('file', `${folder}/${path}`, 'Its skill is not one of this plugin.'));
    }
  }
  const placeable = found.filter(({ folder }) => conversion.moves || isInPosition(folder));
  const placed = place(conversion, placeable, pluginName);
  moveFolders(conversion, [...placed, ...shelved], verbatim);
  for (const { name, destination, changes } of placed) {
    mend(conversion, `${destination}/${SKILL_FILE}`, name, changes);
    conversion.record('skill', name, changes);
  }
  for (const view of conversion.context.views) addBodySkill(conversion, view, pluginName);
}

function isInPosition(folder: string): boolean {
  return isPortableSkillFolder(folder) && isLegalSkillName(posix.basename(folder));
}

/** Where nothing may move, a skill outside the standard's place reaches only the clients whose manifests name it. */
function keepMisplaced(conversion: Conversion, found: readonly FoundSkill[]): void {
  const { purpose, findings } = conversion.context;
  const misplaced = found.filter(({ folder }) => !isInPosition(folder));
  for (const view of new Set(misplaced.flatMap(({ declaredBy }) => declaredBy))) {
    conversion.leave(view, 'skills', view.fields.skills as Json);
    const message = `${view.adapter.label}'s manifest names skills outside ${SKILLS_FOLDER}/<name>, which other clients do not find.`;
    findings.report('manifests-disagree', placeOf(view, 'skills'), message, {
      hint: `Move each to ${SKILLS_FOLDER}/<name>.`,
    });
  }
  for (const { folder } of purpose === 'in-place' ? misplaced : []) {
    const reason = `Nothing moves in place, and a conforming client looks only at ${SKILLS_FOLDER}/<legal name>.`;
    conversion.record('skill', folder || SKILL_FILE, [dropped(reason)]);
  }
}

function place({ context }: Conversion, found: readonly FoundSkill[], pluginName: string): PlacedSkill[] {
  const taken = new Set(found.filter(({ folder }) => isInPosition(folder)).map(({ folder }) => posix.basename(folder)));
  return found.map(({ folder, declaredBy }) => {
    const written = folder === '' || folder === SKILLS_FOLDER ? pluginName : posix.basename(folder);
    if (isInPosition(folder)) return { folder, name: written, destination: folder, changes: [] };
    const legal = isLegalSkillName(written) ? written : slug(written, 'skill');
    const [owner] = declaredBy;
    if (taken.has(legal) && owner && owner !== context.views[0] && declaredBy.length === 1) {
      const destination = `${overlayFolder(owner.adapter.id)}/${SKILLS_FOLDER}/${legal}`;
      const changes = [translated(`${owner.adapter.label} keeps its own version, in ${destination}.`)];
      return { folder, name: legal, destination, changes };
    }
    const qualified = slug(`${posix.basename(posix.dirname(folder))}-${legal}`, legal);
    const name = unusedName(taken.has(legal) && !isPortableSkillFolder(folder) ? qualified : legal, (each) =>
      taken.has(each),
    );
    taken.add(name);
    const destination = `${SKILLS_FOLDER}/${name}`;
    const changes = [translated(`It moves from ${folder || 'the root'} to ${destination}.`)];
    if (name !== written)
      changes.push(
        degraded(`It is renamed from ${quote(written)}, which is ${name === legal ? 'not legal' : 'taken'}.`),
      );
    return { folder, name, destination, changes };
  });
}

function mend({ files }: Conversion, path: string, name: string, changes: Change[]): void {
  const file = files.get(path) as PluginFile;
  const read = readSkillFile(file);
  if ('fault' in read) return void changes.push(dropped(`${SKILL_FILE} ${read.fault}, so clients skip it.`));
  const { text, parsed } = read;
  const isValid =
    'fields' in parsed && !nameFault(parsed.fields.name, name) && !descriptionFault(parsed.fields.description);
  if (isValid && !isCutAtHash(text)) return;
  files.set(path, textFile(mendSkill(text, name, changes), file.executable));
}

/** The body of a Markdown manifest becomes a skill, and stays what it was for its own client. */
function addBodySkill(conversion: Conversion, view: View, pluginName: string): void {
  const { body, file = '', fields, adapter, format } = view;
  const ownPath = `${adapter.dialect?.namespace?.name}/${format.bodyPart}`;
  if (!body?.trim() || conversion.files.has(ownPath)) return;
  conversion.files.set(ownPath, textFile(body));

  const name = unusedName(slug(pluginName, 'skill'), (each) =>
    conversion.files.has(`${SKILLS_FOLDER}/${each}/${SKILL_FILE}`),
  );
  const path = `${SKILLS_FOLDER}/${name}/${SKILL_FILE}`;
  const linked = relinked(
    body,
    [file, path],
    (target) => conversion.context.source.has(target),
    (target) => target,
  );
  const description = typeof fields.description === 'string' ? `description: ${yamlString(fields.description)}\n` : '';
  const changes = [translated(`It is the body of ${file}, which ${adapter.label} still gets from ${ownPath}.`)];
  const frontmatter = `---\nname: ${yamlString(name)}\n${description}---\n`.replaceAll('\n', lineBreakOf(body));
  conversion.files.set(path, textFile(mendSkill(frontmatter + linked, name, changes)));
  conversion.record('skill', name, changes);
}
