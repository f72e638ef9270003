import { filterEntries, type JsonObject } from '../../base/text/json.js';
import { count, quote, slug, WINDOWS_DEVICE } from '../../base/text/words.js';
import type { AgentFormat } from '../../model/contract/part-formats.js';
import { degraded, translated } from '../../model/ledger.js';
import { adapterFor } from '../../model/registry.js';
import type { Agent } from '../../model/vocabulary.js';
import { formatPartDocument } from '../../read/parts/document.js';
import { type Fate, lost } from './account.js';
import { looseFolder, ownKeysOf } from './loose-agents.js';
import { type PartOutput, renaming } from './part-output.js';
import { isRestricted, restrict } from './restrict.js';
import { summaryOf, writePrompt } from './write-prompt.js';
import { writeSkill } from './write-skill.js';

export function writeAgent(output: PartOutput, agent: Agent): Fate {
  const { draft, formats } = output;
  const wantsSkills = draft.override.translate?.agents === 'skills';
  const isDeliverable = !formats.agent?.loose || (draft.context.adapter.installer !== undefined && !wantsSkills);
  if (formats.agent && isDeliverable) return asAgent(output, formats.agent, agent);
  if (wantsSkills) return asSkill(output, agent);
  const setting = `overrides.${draft.context.owner.id}.translate.agents`;
  return lost(`${draft.label} has no agents here. To make it a skill, set ${setting} to "skills".`);
}

function asAgent(output: PartOutput, format: AgentFormat, agent: Agent): Fate {
  const { draft } = output;
  const legal =
    /^[a-z0-9][a-z0-9_-]{0,63}$/.test(agent.name) && !WINDOWS_DEVICE.test(agent.name)
      ? agent.name
      : slug(agent.name, 'agent');
  const wanted = format.refusedNames?.test(legal) ? `${slug(legal.slice(0, 40), 'agent')}-agent` : legal;
  const name = output.claim('agent', wanted, format.file);
  const { loose } = format;
  const path = loose ? `${looseFolder(draft.context.owner.id)}/${format.file(name)}` : output.path(format.file(name));
  const listedAs = loose?.name(draft.name, name) ?? name;
  const description = summaryOf(agent);

  const { text, changes } = writePrompt(agent.prompt, { draft, syntax: format.syntax, path });
  const author = adapterFor(draft.context.adapters, agent.source.dialect);
  if (author?.dialect?.formats?.agent?.syntax.breaks?.test(agent.document.body))
    changes.push(degraded(`Its prompt has placeholders that only ${author.label} fills in.`));
  const body = text.length < (format.shortestPrompt ?? 1) ? `You are the agent ${name}. ${text}`.trim() : text;
  const guarded = isRestricted(agent) ? loose?.guard?.(draft, agent, listedAs) : undefined;
  const restriction = guarded ?? restrict(draft, format, agent);
  const own = filterEntries(agent.document.fields, (key) => ownKeysOf(draft, agent).includes(key));
  const model = own.model ?? (agent.model && format.models?.test(agent.model) ? agent.model : undefined);
  const fields: JsonObject = { name: listedAs, description, ...own, ...restriction.fields, model };
  if (agent.model && !model)
    changes.push(translated(`Its model ${quote(agent.model)} means nothing in ${draft.label}, and is left out.`));
  if (format.keys?.maxTurns) fields[format.keys.maxTurns] = agent.maxTurns;
  else if (agent.maxTurns)
    changes.push(degraded(`Its limit of ${count(agent.maxTurns, 'turn')} does not hold in ${draft.label}.`));

  const prompt = guarded ? `${body}\n\n${guarded.notice}` : body;
  const document = formatPartDocument(path, format.reshape?.(fields) ?? fields, prompt, loose?.promptKey);
  output.put('agent', name, path, document, format.declaredBy);
  return {
    changes: [...restriction.changes, ...changes, ...renaming(draft, agent.name, listedAs)],
    as: { kind: 'agent', name },
  };
}

function asSkill(output: PartOutput, agent: Agent): Fate {
  const { name, changes, as } = writeSkill(output, agent, { description: summaryOf(agent) });
  changes.unshift(degraded(`It is the skill ${quote(name)}, so it runs in the main conversation, with that model.`));
  if (isRestricted(agent)) changes.push(degraded('Its tool restriction does not hold.'));
  return { changes, as };
}
