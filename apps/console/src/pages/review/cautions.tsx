import { Text } from '@mantine/core';
import { Link } from 'react-router';
import type { Rejection, ReviewDetail } from '#libs/shared/contracts';
import { reviewPath, scopeOfView, skillPath } from '../../api/paths.js';
import { nameOfVersion, useView } from '../../skill/address.js';
import { Actor } from '../../ui/actor.js';
import { formatPercent } from '../../ui/format.js';
import { Time, Visible } from '../../ui/text.js';
import { Notice } from '../../ui/tones.js';
import { leftOutOf } from './audience.js';
import type { ReviewCase } from './review-case.js';

function EarlierRejection({ rejection, review }: { rejection: Rejection; review: ReviewDetail }) {
  const { key, version, rejectedBy, rejectedAt, reason } = rejection;
  const view = useView();
  return (
    <Text size="sm">
      <Actor id={rejectedBy} /> rejected them <Time at={rejectedAt} />, as{' '}
      <Link to={reviewPath(rejection, { view, version })}>
        {key !== review.key && `${key}, `}
        {nameOfVersion(rejection, review.scope)}
      </Link>
      {reason ? <Visible text={`: ${reason}`} /> : '.'}
    </Text>
  );
}

/** What the diff does not tell, and could change a decision. */
export function Cautions({ shown: { review }, waits }: { shown: ReviewCase; waits: ReviewCase['waits'] }) {
  const leftOut = waits && leftOutOf(review);
  const view = useView();
  return (
    <>
      {waits === 'flagged' && (
        <Notice
          tone="warn"
          title={
            review.stateIfApproved === 'active' ? 'Agents get this version now' : 'This version is approved'
          }
        >
          A rescan found a warning that no approval covers. Approve to keep it, or reject to withdraw it.
        </Notice>
      )}
      {review.rejections.length > 0 && (
        <Notice tone="warn" title="These same files were rejected before">
          {review.rejections.map((rejection) => (
            <EarlierRejection
              key={[rejection.scope, rejection.key, rejection.version].join(' ')}
              rejection={rejection}
              review={review}
            />
          ))}
        </Notice>
      )}
      {waits && review.nearCopies.length > 0 && (
        <Notice tone="warn" title="Its description nearly copies another skill's">
          {review.nearCopies.map(({ key, similarity }) => (
            <Text key={key} size="sm">
              It is {formatPercent(similarity)} like that of{' '}
              <Link to={skillPath({ key, scope: scopeOfView(view) }, { view })}>{key}</Link>, so an agent may
              load either.
            </Text>
          ))}
        </Notice>
      )}
      {waits && review.servedToWriter && (
        <Notice title="An agent wrote this version">
          That agent gets it already. Other agents get it once it is approved.
        </Notice>
      )}
      {leftOut && <Notice>{leftOut}</Notice>}
    </>
  );
}
