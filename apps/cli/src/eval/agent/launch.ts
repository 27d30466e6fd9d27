/** How an agent's program is started. A preset takes the user's, and gives that of a trial. */
export interface Launch {
  args: string[];
  env: NodeJS.ProcessEnv;
  /** The model that was asked for. */
  model?: string;
}

export interface Folders {
  /** Private, and lasts as long as the agent is used. */
  scratch: string;
  /** Holds Skillhive's stored keys. */
  dataDir: string;
}

/** Every value of an option, given as `--name value` or as `--name=value`. */
export const valuesOf = (args: string[], ...names: string[]): string[] =>
  args.flatMap((arg, at) => {
    const [name = '', ...value] = arg.split('=');
    if (!names.includes(name)) return [];
    return value.length > 0 ? value.join('=') : (args[at + 1] ?? []);
  });
