import type { FileChange, Finding } from '#libs/contracts';
import { Snippet } from '../ui/snippet.js';

export function DiffView({ files }: { files: FileChange[]; findings?: Finding[] }) {
  return files.map(({ path, patch }) => <Snippet key={path} text={patch ?? ''} />);
}
