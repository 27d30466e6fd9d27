import { Download } from 'lucide-react';
import { actorsIn, type ServedItem, type ServedReport } from '#libs/shared/contracts';
import { toCsv } from '#libs/formats/csv';
import { useOrg } from '../../../api/org.js';
import { ActionButton } from '../../../ui/action-button.js';
import { saveFile } from '../../../ui/save-file.js';
import { attributionColumns, readNames } from '../attribution-columns.js';
import { useServed, useServedSubject } from './use-served.js';

/** Saves every row, whatever is typed into the search. */
export function ExportServed() {
  const org = useOrg();
  const subject = useServedSubject();
  const { data } = useServed();
  async function save(report: ServedReport) {
    const { items, actor, at, position } = report;
    const to = actor ?? `team:${subject?.id ?? ''}`;
    const nameOf = await readNames(org, actorsIn(report));
    const lines = toCsv<ServedItem>(items, {
      servedTo: () => to,
      servedToName: () => nameOf(to),
      at: () => at,
      position: () => position,
      key: ({ key }) => key,
      scope: ({ scope }) => scope,
      version: ({ version }) => version,
      digest: ({ digest }) => digest,
      owner: ({ owner }) => owner?.team,
      reason: ({ reason }) => reason,
      selectedBy: ({ selectedBy }) =>
        selectedBy
          .map(({ holder, selector, addedBy }) => `${holder} ${selector} (${nameOf(addedBy)})`)
          .join(', '),
      fixedFor: ({ fixed }) => fixed?.holder,
      fixerName: ({ fixed }) => nameOf(fixed?.fixedBy),
      ...attributionColumns((item: ServedItem) => item, nameOf),
    });
    saveFile(`${org.org}-served-${to}-${position}.csv`.replaceAll(':', '-'), lines);
  }
  if (!data?.items.length) return null;
  return (
    <ActionButton leftSection={<Download size={14} />} submit={() => save(data)}>
      Export
    </ActionButton>
  );
}
