export interface OutputStream {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

/** What the CLI needs of its process. */
export interface Host {
  env: NodeJS.ProcessEnv;
  stdin: NodeJS.ReadableStream & { isTTY?: boolean };
  stdout: OutputStream;
  stderr: OutputStream;
}

/** A variable's value. One that is blank counts as unset. */
export const variable = (env: NodeJS.ProcessEnv, name: string): string | undefined =>
  env[name]?.trim() || undefined;

/** Set for an eval's trial, which must neither reach the library nor be reported as a run. */
export const IN_TRIAL = 'SKILLHIVE_TRIAL';

/** A secret may come from the file that `<name>_FILE` names. */
export const isSet = (env: NodeJS.ProcessEnv, name: string): boolean =>
  !!(variable(env, name) ?? variable(env, `${name}_FILE`));
