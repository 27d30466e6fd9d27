import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

function findPackageRoot(folder: string): string {
  // dist/ has a package.json too, which only maps its imports.
  if (existsSync(join(folder, 'migrations'))) return folder;
  if (dirname(folder) === folder)
    throw new Error("The package has no folder 'migrations'. Install it again.");
  return findPackageRoot(dirname(folder));
}

const root = findPackageRoot(dirname(fileURLToPath(import.meta.url)));

/** A path inside the installed package, whether this code runs from source or from dist/. */
export const packagePath = (path: string): string => join(root, path);

export const { version: VERSION } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as {
  version: string;
};
