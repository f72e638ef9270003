import type { Traits } from '../../src/adapter/index.js';

const FOLDER = '${HERMES_SKILL_DIR}';

/** Hermes can run shell inclusions, but only for a user who switches that on. */
export const skills: Traits['skills'] = {
  strictFields: true,
  olderYaml: true,
  asciiNames: true,
  root: `${FOLDER}/../..`,
  placeholders: { folder: FOLDER, session: '${HERMES_SESSION_ID}' },
};
