import { DropZone } from '../../../files/drop-zone.js';
import { sizeOf } from '../../../files/picked-files.js';
import { counted, formatBytes } from '../../../ui/format.js';
import { pick, type Picked } from './pack.js';

const describe = (picked: Picked) =>
  'archive' in picked
    ? formatBytes(picked.archive.size)
    : `${counted(picked.files.length, 'file')}, ${formatBytes(sizeOf(picked.files))}. A browser cannot read execute bits. To keep them, choose an archive.`;

export function SkillPicker({
  picked,
  onPick,
}: {
  picked: Picked | null;
  onPick: (picked: Picked | null) => void;
}) {
  return (
    <DropZone
      title={picked ? picked.name || 'Ready to install' : 'Drop a folder, an archive or a SKILL.md'}
      hint={
        picked
          ? describe(picked)
          : 'One skill or a tree of them. A zip, .skill or tar.gz may be up to 64 MiB.'
      }
      onFiles={(files) => onPick(pick(files))}
      onRefusal={() => onPick(null)}
    />
  );
}
