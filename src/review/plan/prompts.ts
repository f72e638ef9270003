import { posix } from 'node:path';
import { LIMITS } from '../../base/limits.js';
import { unique } from '../../base/lists.js';
import { filterEntries, type JsonObject } from '../../base/text/json.js';
import { lenientTextOf } from '../../base/tree/file.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { Plugin } from '../../model/plugin.js';
import { NAMESPACE } from '../../model/settings.js';
import { SKILL_FILE, SKILLS_FOLDER } from '../../model/standard.js';
import type { NeutralPart, PartDocument, ToolReference } from '../../model/vocabulary.js';
import { parsePartDocument } from '../../read/parts/document.js';
import { neutralParts } from '../../read/parts/read.js';
import { listedItems } from '../../read/parts/tools.js';
import { marksFault } from '../../read/prompt-text.js';
import { skillDialects } from '../../read/skills/dialects.js';
import { meaningOf } from '../../read/skills/meaning.js';
import { inBundle, overlayPath } from '../paths.js';
import type { ClientConfig, ConfigPlace } from './client-config.js';
import { declaredSkillFolders } from './client-sources.js';
import type { CapabilityPlan, PlannedAgent, PlannedPrompt, PlannedSkill } from './model.js';
import { reachOf } from './reach.js';

/** Frontmatter that brings servers or hooks along, or changes what the user is asked. */
const GRANTING_FIELD = /^hooks$|^(?:mcp|lsp)[-_]?servers$|permission|approv|sandbox/i;

type PlannedParts = Pick<CapabilityPlan, 'commands' | 'agents' | 'rules'>;

/** Commands, agents and rules, with what their frontmatter grants. Its servers and hooks go to `config`. */
export function plannedParts(plugin: Plugin, adapters: readonly Adapter[], config: ClientConfig): PlannedParts {
  const parts = neutralParts(plugin, adapters);
  const planned = ({ name, file, dialect }: NeutralPart) => ({ name, file, target: dialect });
  const written = (tools: readonly ToolReference[]) => tools.map((tool) => tool.written);

  const commands = parts.commands.map((command): PlannedPrompt => {
    const { shellInclusions: shellCommands, userOnly } = command;
    const allowedTools = written(command.allowedTools);
    return { ...planned(command), allowedTools, shellCommands, userOnly, ...reachOf(shellCommands) };
  });
  const agents = parts.agents.map((agent): PlannedAgent => {
    const { tools, deniedTools, readOnly } = agent;
    return { ...planned(agent), tools: tools && written(tools), deniedTools: written(deniedTools), readOnly };
  });
  for (const { kind, name, file, dialect, otherFields } of [...parts.commands, ...parts.agents]) {
    if (!otherFields.some((key) => GRANTING_FIELD.test(key))) continue;
    const { fields = {} } = documentOf(plugin, file) ?? {};
    addGrantingFields(config, fields, { file, target: dialect, prefix: `${kind}s.${name}.` });
  }
  const rules = parts.rules.map((rule) => ({ ...planned(rule), scope: rule.scope }));
  return { commands, agents, rules };
}

/** Likewise for skills. Their scripts are known only later. */
export function plannedSkills(plugin: Plugin, adapters: readonly Adapter[], config: ClientConfig): PlannedSkill[] {
  const { host, keys } = skillDialects(adapters);
  const grantKeys = [...keys].flatMap(([key, setting]) => (setting === 'allowedTools' ? [key] : []));
  const loaded = new Map(plugin.skills.map((skill) => [skill.file, skill]));

  return skillFiles(plugin, adapters).map((file): PlannedSkill => {
    const overlaid = overlayPath(file);
    const name = posix.dirname(inBundle(file)).replace(/^skills\//, '');
    const skill = loaded.get(file);
    const document = skill ? { fields: skill.frontmatter, body: skill.text } : documentOf(plugin, file);
    const { fields = {}, body = '' } = document ?? {};
    // A client may end the frontmatter early, so all of the text counts as its body.
    const read = { folder: posix.dirname(file), frontmatter: fields, text: `---\n---\n${body}` };
    const { userOnly, filledIn } = meaningOf(read, plugin.files, adapters);
    const shellCommands = unique(
      filledIn.flatMap((piece) => (piece.is === 'shell' ? [piece.written.replaceAll('\r\n', '\n')] : [])),
    );
    const target = overlaid?.target ?? host?.id ?? NAMESPACE;
    // A client may read what is past our limits, so the file as a whole needs a grant.
    if (!document) config.addFile(file, target);
    addGrantingFields(config, fields, { file, target, prefix: `skills.${name}.` });
    return {
      name,
      file,
      target: overlaid?.target,
      allowedTools: unique(grantKeys.flatMap((key) => listedItems(fields[key]))),
      shellCommands,
      userOnly,
      scripts: [],
      ...reachOf(shellCommands),
    };
  });
}

/** Every file that some client loads as a skill: deeper ones, overlays' and declared ones too. */
function skillFiles(plugin: Plugin, adapters: readonly Adapter[]): string[] {
  const folders = [SKILLS_FOLDER, ...declaredSkillFolders(plugin, adapters)];
  return [...plugin.files.keys()].filter((file) => {
    if (posix.basename(file) !== SKILL_FILE) return false;
    const path = inBundle(file);
    return path === SKILL_FILE || folders.some((folder) => folder === '' || path.startsWith(`${folder}/`));
  });
}

function documentOf({ files }: Plugin, file: string): PartDocument | undefined {
  const text = lenientTextOf(files.get(file), LIMITS.definitionBytes);
  const document = text === undefined || marksFault(text) ? undefined : parsePartDocument(file, text);
  return document && 'fields' in document ? document : undefined;
}

function addGrantingFields(config: ClientConfig, fields: JsonObject, scope: ConfigPlace): void {
  config.addFields(
    filterEntries(fields, (key) => GRANTING_FIELD.test(key)),
    scope,
  );
}
