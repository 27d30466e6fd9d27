import { SegmentedControl, SimpleGrid } from '@mantine/core';
import { DEFAULT_OVERVIEW_DAYS, type Overview } from '#libs/shared/contracts';
import { useRead } from '../../api/reads.js';
import { RecallAlerts } from '../../devices/recall-alerts.js';
import { counted } from '../../ui/format.js';
import { Page, Section } from '../../ui/page.js';
import { Loaded } from '../../ui/states.js';
import { useUrlState } from '../../ui/url-state.js';
import { Attention } from './attention.js';
import { FirstSteps } from './first-steps.js';
import { MostLoaded } from './most-loaded.js';
import { Outstanding } from './outstanding.js';
import { RecentActivity } from './recent-activity.js';
import { UseCharts } from './use-charts.js';

const PERIODS = [7, 30, 90];
const REFRESH_MS = 60_000;

const isUsed = ({ mostLoaded, days }: Overview) =>
  mostLoaded.length > 0 || days.some(({ outcomes }) => Object.values(outcomes).some(Boolean));

const isUntouched = (overview: Overview) =>
  !overview.skills.own && !overview.drafts && !overview.failingAutomations?.length && !isUsed(overview);

export function Component() {
  const [asked, setDays] = useUrlState('days');
  const days = PERIODS.find((period) => period === Number(asked)) ?? DEFAULT_OVERVIEW_DAYS;
  const query = useRead(['overview', days], (org, options) => org.overview.get({ days }, options), {
    keepPrevious: true,
    refetchInterval: REFRESH_MS,
  });
  const period = (
    <SegmentedControl
      aria-label="Period"
      size="xs"
      value={String(days)}
      onChange={setDays}
      data={PERIODS.map((length) => ({ value: String(length), label: `${length} days` }))}
    />
  );
  return (
    <Page
      title="Overview"
      description={query.data && `${counted(query.data.skills.served, 'skill')} served across the org.`}
    >
      <Loaded query={query}>
        {(overview) => (
          <>
            {overview.skills.own === 0 && <FirstSteps />}
            {!isUntouched(overview) && (
              <>
                {overview.alerts > 0 && <RecallAlerts />}
                <Outstanding />
                <Attention overview={overview} />
                <Section title="Use" actions={period}>
                  <UseCharts days={overview.days} />
                </Section>
                <SimpleGrid cols={{ base: 1, md: 2 }} verticalSpacing="lg">
                  <MostLoaded skills={overview.mostLoaded} />
                  <RecentActivity />
                </SimpleGrid>
              </>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
