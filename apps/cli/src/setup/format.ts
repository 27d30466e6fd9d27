import { isObject } from '#libs/shared/kernel';

/** The keys and indexes that lead to a value. */
export type Path = readonly (string | number)[];

export type Settings = Record<string, unknown>;

/** Why a file's text cannot be read or changed. Whoever knows the file adds its name. */
export class FormatError extends Error {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}

/** Edits a settings file as text, so that all else in it stays as it is. */
export interface Format {
  parse(text: string): Settings;
  /** Adds a member that is not there, and the objects that lead to it. */
  add(text: string, path: readonly string[], value: unknown): string;
  /** Adds an item to the end of a list, which is made if need be. */
  append(text: string, path: readonly string[], value: unknown): string;
  remove(text: string, path: Path): string;
}

export const valueAt = (root: unknown, path: Path): unknown =>
  path.reduce(
    (value, key) =>
      typeof value === 'object' && value && Object.hasOwn(value, key) ? (value as Settings)[key] : undefined,
    root,
  );

export function listAt(root: unknown, path: Path): unknown[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
}

export function membersAt(root: unknown, path: Path): [string, unknown][] {
  const value = valueAt(root, path);
  return isObject(value) ? Object.entries(value) : [];
}

export const nested = (path: readonly string[], value: unknown): unknown =>
  path.reduceRight((inner, key) => ({ [key]: inner }), value);

/** Agents add members of their own to what they find, so those do not count. */
export function contains(actual: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted)) {
    const isAsLong = Array.isArray(actual) && actual.length === wanted.length;
    return isAsLong && wanted.every((item, index) => contains(actual[index], item));
  }
  if (!isObject(wanted)) return actual === wanted;
  return isObject(actual) && Object.entries(wanted).every(([key, value]) => contains(actual[key], value));
}

export const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
