import { Button } from '@mantine/core';
import { Download } from 'lucide-react';
import { describePeriod, describeWithholding } from '#libs/shared/contracts';
import { reportCsv, reportFileName } from '#libs/formats/report-csv';
import { useOrg } from '../../api/org.js';
import { useRead } from '../../api/reads.js';
import { Page } from '../../ui/page.js';
import { saveFile } from '../../ui/save-file.js';
import { Loaded } from '../../ui/states.js';
import { Hint } from '../../ui/text.js';
import { Notice } from '../../ui/tones.js';
import { Totals } from './figures.js';
import { PeriodPicker, usePeriodQuery } from './period-picker.js';
import { Retirements, SkillTable, TeamTable } from './report-tables.js';

export function Component() {
  const { org: slug } = useOrg();
  const asked = usePeriodQuery();
  const query = useRead(['report', asked], (org, options) => org.getReport(asked, options));
  const { data } = query;
  return (
    <Page
      title="Report"
      description={`What each skill and team used and achieved${data ? `, ${describePeriod(data.period)}` : ''}. Days are in UTC.`}
      actions={
        <>
          <PeriodPicker shown={data?.period} />
          <Button
            leftSection={<Download size={14} />}
            disabled={!data}
            onClick={() => data && saveFile(reportFileName(slug, data), [reportCsv(data)])}
          >
            Save as CSV
          </Button>
        </>
      }
    >
      <Loaded query={query}>
        {(report) => (
          <>
            {report.notes.length > 0 && (
              <Notice title="The figures are not complete">{report.notes.join(' ')}</Notice>
            )}
            {report.total && <Totals total={report.total} />}
            <Retirements skills={report.skills} />
            {report.teams.length > 0 && <TeamTable teams={report.teams} />}
            <SkillTable skills={report.skills} />
            <Hint>{describeWithholding(report)}</Hint>
          </>
        )}
      </Loaded>
    </Page>
  );
}
