// One hook file serves both of VS Code's engines: its Copilot harness, and its Local one.

import { mapValues } from '../../src/adapter/data.js';
import type { AnswerShape, HookFormat, NativeEvent, Tools } from '../../src/adapter/dialects.js';
import { degraded, translated } from '../../src/adapter/index.js';
import { hook as copilot } from '../copilot-cli/hooks.js';
import { pascalCaseTools } from '../copilot-cli/tools.js';

const LOCAL = 'hookSpecificOutput';

const tools: Tools = {
  ...pascalCaseTools,
  otherEngine: {
    shell: { names: ['run_in_terminal', 'send_to_terminal'], args: { command: 'command' } },
    read: { names: ['read_file'], args: { path: 'filePath' } },
    write: { names: ['create_file'], args: { path: 'filePath', content: 'content' } },
    edit: {
      names: ['replace_string_in_file', 'insert_edit_into_file', 'multi_replace_string_in_file'],
      args: { path: 'filePath', old: 'oldString', new: 'newString' },
    },
    glob: { names: ['file_search'] },
    grep: { names: ['grep_search'] },
    list: { names: ['list_dir'], args: { folder: 'path' } },
    fetch: { names: ['fetch_webpage'] },
    agent: { names: ['runSubagent'], args: { agent: 'agentName' } },
    notebook: { names: ['edit_notebook_file'], args: { path: 'filePath' } },
  },
};

const LOCAL_CAVEATS: Partial<Record<NativeEvent['is'], string>> = {
  'session-end': 'The Local harness has no such event.',
  'after-tool': 'The Local harness does not wait for it, so the model takes its next step without its answer.',
};

/** The Local harness reads an answer one level down, so each is written in both places. */
function twice({ marks, value }: AnswerShape): AnswerShape {
  const below = Object.entries(marks ?? {}).map(([path, mark]) => [`${LOCAL}.${path}`, mark]);
  const copy = `${LOCAL}.${value === 'modifiedArgs' ? 'updatedInput' : value}`;
  return { marks: marks && { ...marks, ...Object.fromEntries(below) }, value, copy };
}

/** Only in PascalCase do both engines give a script the same input. */
function forBoth({ input, answers = {}, ...rest }: NativeEvent): NativeEvent {
  return {
    ...rest,
    input: rest.is === 'after-tool' ? { ...input, tool_response: 'result' } : input,
    answers: mapValues(answers, (shapes = []) => shapes.slice(0, 1).map(twice)),
    echo: `${LOCAL}.hookEventName`,
    tools: rest.is.endsWith('-tool') ? tools : undefined,
    caveat: LOCAL_CAVEATS[rest.is],
  };
}

const inPascalCase = Object.entries<NativeEvent>(copilot.events).filter(([name]) => /^[A-Z]/.test(name));

export const hook: HookFormat = {
  ...copilot,
  events: Object.fromEntries(inPascalCase.map(([name, event]) => [name, forBoth(event)])),
  limits({ event, matcher = '*', firesFor }) {
    if (!event?.endsWith('-tool')) return [];
    const gaps = [
      /mcp/i.test(matcher) &&
        degraded("The Local harness does not tell it a tool's server, so its matcher misses there."),
      firesFor.includes('edit') &&
        degraded('The Local harness can edit several files in one call, whose paths it does not get.'),
      firesFor.includes('shell') &&
        translated("It does not see the editor's tasks, which the Local harness can also run."),
    ];
    return gaps.filter((gap) => gap !== false);
  },
};
