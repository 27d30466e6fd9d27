import { Download } from 'lucide-react';
import { toCsv } from '#libs/formats/csv';
import { useOrg } from '../../api/org.js';
import { scopeOfView } from '../../api/paths.js';
import { useView } from '../../skill/address.js';
import { ActionButton } from '../../ui/action-button.js';
import { saveFile } from '../../ui/save-file.js';
import { useUrlState } from '../../ui/url-state.js';
import { attributionColumns, readNames } from './attribution-columns.js';
import type { Comparison } from './compare.js';
import { useLookBack } from './use-look-back.js';

/** Saves every row of the table, also those that are not drawn yet. */
export function ExportLookBack() {
  const org = useOrg();
  const [asOf] = useUrlState('asOf');
  const scope = scopeOfView(useView());
  const { data } = useLookBack(asOf);
  async function save(rows: Comparison[]) {
    const name = `${org.org}-library-${scope}-${asOf}.csv`.replaceAll(':', '-');
    const actors = rows.flatMap(({ past }) => [past?.attribution?.submittedBy, past?.attribution?.decidedBy]);
    const lines = toCsv<Comparison>(rows, {
      asOf: () => asOf,
      key: ({ key }) => key,
      scope: ({ past }) => past?.scope,
      version: ({ past }) => past?.version,
      digest: ({ past }) => past?.digest,
      ...attributionColumns(({ past }: Comparison) => past?.attribution, await readNames(org, actors)),
      scopeNow: ({ present }) => present?.scope,
      versionNow: ({ present }) => present?.version,
      digestNow: ({ present }) => present?.digest,
      since: ({ change }) => change,
    });
    saveFile(name, lines);
  }
  if (!data?.length) return null;
  return (
    <ActionButton leftSection={<Download size={14} />} submit={() => save(data)}>
      Export
    </ActionButton>
  );
}
