import { describeDemand } from '#libs/shared/contracts';
import { useRead } from '../../api/reads.js';
import { LongTable } from '../../ui/data-table.js';
import { Page } from '../../ui/page.js';
import { Empty, Loaded } from '../../ui/states.js';
import { Hint, Visible } from '../../ui/text.js';

export function Component() {
  const query = useRead(['demand'], (org, options) => org.demand.get(options));
  return (
    <Page
      title="Demand"
      description="What several people searched for, and no skill covers. A row goes once a skill covers it."
    >
      <Loaded query={query}>
        {(report) => (
          <>
            <LongTable
              label="Unmet demand"
              rows={report.items}
              keyOf={(group) => String(report.items.indexOf(group))}
              empty={<Empty title="No unmet demand" />}
              columns={{
                'Asked for': ({ phrases }) => <Visible text={phrases.join(', ')} />,
                People: { numeric: ({ people }) => people },
                Searches: { numeric: ({ searches }) => searches },
                'Last asked': ({ lastAskedOn }) => lastAskedOn,
              }}
            />
            <Hint>{describeDemand(report)}</Hint>
          </>
        )}
      </Loaded>
    </Page>
  );
}
