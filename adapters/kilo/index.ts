import type { Adapter } from '../../src/adapter/index.js';
import type { Relative } from '../opencode/family.js';
import { formatsOf } from '../opencode/formats.js';
import { adapterOf } from '../opencode/index.js';
import { layoutOf } from '../opencode/layout.js';
import { skillsOf } from '../opencode/skills.js';
import wrapper from './module.mjs?raw';
import { program } from './program.js';

const KILO: Relative = {
  id: 'kilo',
  label: 'Kilo',
  program,
  pluginApi: '@kilocode/plugin',
  env: { KILO_TELEMETRY_LEVEL: 'off' },
};

/** In a skill or a rule, Kilo puts a variable or a file in place of `{env:NAME}` and `{file:path}`. */
const REFERENCE = /(?<=\{)(?=(?:env|file):[^}]{1,200}\})/;

const formats = formatsOf(KILO);
const skills = skillsOf(formats);
const rule = { ...formats.rule, syntax: { breaks: REFERENCE } };
const layout = layoutOf(KILO, { ...formats, rule }, { ...skills, alwaysBreaks: REFERENCE }, wrapper);

export const kilo: Adapter = { ...adapterOf(KILO, layout), onlyWhenNamed: true };
