import { InvalidArgumentError, Option } from 'commander';

export function nonBlank(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError('It must not be empty.');
  return text;
}

export const flag = (flags: string, help: string): Option => new Option(flags, help);

export const text = (flags: string, help: string): Option => new Option(flags, help).argParser(nonBlank);

export const choice = (flags: string, help: string, choices: readonly string[]): Option =>
  new Option(flags, help).choices(choices);

/** Comma-separated, and repeatable. An empty value is an empty list. */
export const list = (flags: string, help: string): Option =>
  new Option(flags, help).argParser((value, earlier: string[] | undefined) => [
    ...(earlier ?? []),
    ...value.split(',').flatMap((item) => item.trim() || []),
  ]);

export const integer = (flags: string, help: string, least = 1): Option =>
  new Option(flags, help).argParser((value) => {
    if (/^\d{1,15}$/.test(value) && Number(value) >= least) return Number(value);
    throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
  });

export const yes = (): Option => flag('-y, --yes', 'do not ask for confirmation');
