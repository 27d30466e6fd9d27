// Which transcripts were imported by name. A private run's steps are only there, and `runs share` needs them.
import { join } from 'node:path';
import { readPrivateJson, writePrivateJson } from '#libs/shared/local';

const MAX_PATHS = 5000;

const listPath = (dataDir: string) => join(dataDir, 'imported-transcripts.json');

export function importedTranscripts(dataDir: string): string[] {
  const stored = readPrivateJson(listPath(dataDir), { ifDamaged: null });
  return Array.isArray(stored) ? stored.filter((path) => typeof path === 'string') : [];
}

export function noteImported(dataDir: string, paths: string[]): void {
  try {
    writePrivateJson(
      listPath(dataDir),
      [...new Set([...paths, ...importedTranscripts(dataDir)])].slice(0, MAX_PATHS),
    );
  } catch {
    // An import needs no folder that it can write to. Its runs can still be shared by their transcript's path.
  }
}
