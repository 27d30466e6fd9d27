import { Group } from '@mantine/core';
import { describeEvidence, type RolloutMoment } from '#libs/shared/contracts';
import { Card } from '../../../../ui/page.js';
import { Hint, Muted, Time, Visible } from '../../../../ui/text.js';
import { StatusTag } from '../../../../ui/tones.js';
import styles from './rollout.module.css';

/** Newest first, each step with the figures that it was taken on. */
export function RolloutTimeline({ timeline }: { timeline: RolloutMoment[] }) {
  return (
    <Card p={0}>
      <ol className={styles.timeline} reversed>
        {timeline.toReversed().map(({ at, type, automatic, message, evidence }) => (
          <li key={`${at} ${type}`}>
            <Group gap="xs" mb={2}>
              <StatusTag status={type} />
              <Muted>
                <Time at={at} exact />
                {automatic && ', by itself'}
              </Muted>
            </Group>
            <Visible text={message} />
            {evidence && <Hint>{describeEvidence(evidence)}</Hint>}
          </li>
        ))}
      </ol>
    </Card>
  );
}
