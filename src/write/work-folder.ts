import { GENERATED_FOLDER } from '../model/settings.js';

/** Holds the lock and the staged files while a run changes a folder. Like the next two, it is from that folder. */
export const WORK_FOLDER = `${GENERATED_FOLDER}/work`;

export const STAGING_FOLDER = `${WORK_FOLDER}/staging`;

/** Holds a copy of each file that was replaced and that nothing else holds. */
export const KEPT_FOLDER = `${GENERATED_FOLDER}/kept`;
