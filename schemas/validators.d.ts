// scripts/build.js compiles validators.js from the schemas beside it; its export names follow their file names.
import type { ErrorObject } from 'ajv';

export interface Validator {
  (value: unknown): boolean;
  errors?: ErrorObject[] | null;
}

export const validatePlugin: Validator;
export const validateServer: Validator;
export const validateSettings: Validator;
