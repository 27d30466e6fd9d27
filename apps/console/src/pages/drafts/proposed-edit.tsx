import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { CallOptions, OrgClient } from '#libs/shared/client';
import type { DraftDetail, EditedSkill, FileChange } from '#libs/shared/contracts';
import { useRead } from '../../api/reads.js';
import { textOf } from '../../files/file-text.js';
import { DiffView } from '../../skill/diff-view.js';
import { Section } from '../../ui/page.js';
import { Loaded } from '../../ui/states.js';

/** The search for a shortest diff costs the square of `maxEditLength`, and runs in the page. */
const PATCH = { context: 3, maxEditLength: 2000, headerOptions: FILE_HEADERS_ONLY };

async function readChanges(
  { skills, drafts }: OrgClient,
  draft: DraftDetail,
  { key, scope, version }: EditedSkill,
  options: CallOptions,
): Promise<FileChange[]> {
  const { files } = await skills.get(key, { scope, version }, options);
  const [before, after] = [files, draft.files].map(
    (each) => new Map(each.map(({ path, sha256 }) => [path, sha256])),
  );
  const paths = new Set([...draft.files, ...files].map(({ path }) => path));
  const changed = [...paths].filter((path) => before?.get(path) !== after?.get(path));
  return Promise.all(
    changed.map(async (path): Promise<FileChange> => {
      const change = !before?.has(path) ? 'added' : after?.has(path) ? 'modified' : 'removed';
      const [older, newer] = await Promise.all([
        change === 'added' ? '' : skills.getFile(key, path, { scope, version }, options).then(textOf),
        change === 'removed' ? '' : drafts.file(draft.key, path, options).then(textOf),
      ]);
      if (older === null || newer === null) return { path, change, patch: null, note: 'The file is binary.' };
      const patch = createTwoFilesPatch(`a/${path}`, `b/${path}`, older, newer, undefined, undefined, PATCH);
      return patch
        ? { path, change, patch }
        : { path, change, patch: null, note: 'Too much has changed to show here. Read the file below.' };
    }),
  );
}

export function ProposedEdit({ draft, edits }: { draft: DraftDetail; edits: EditedSkill }) {
  const query = useRead(['draft changes', draft.key, draft.bundleHash, edits], (org, options) =>
    readChanges(org, draft, edits, options),
  );
  return (
    <Section
      title="Proposed edit"
      description={`Runs that used ${edits.key} needed more than it says. This is the draft against its version ${edits.version}.`}
    >
      <Loaded query={query}>{(files) => <DiffView files={files} />}</Loaded>
    </Section>
  );
}
