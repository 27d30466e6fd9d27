import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { Pin } from 'lucide-react';
import { memo, useState } from 'react';
import { Link } from 'react-router';
import { isOutsideAscii, type SkillItem } from '#libs/shared/contracts';
import { skillPath } from '../../../api/paths.js';
import { useView } from '../../../skill/address.js';
import { Visible } from '../../../ui/text.js';
import { OwnerTag, ScopeTag, StatusTag, Tag } from '../../../ui/tones.js';
import styles from '../library.module.css';

const ROW_HEIGHT = 60;
const MOST_NAMED = 40;
const MOST_DESCRIBED = 240;

export function StandingTags({
  skill: { state, heldVersion, verdict, scope, pinned, rollout, holdout },
}: {
  skill: SkillItem;
}) {
  return (
    <>
      {pinned && <Pin size={13} role="img" aria-label="Pinned" />}
      {state !== 'active' && <StatusTag status={state} />}
      {state !== 'pending' && heldVersion && <Tag tone="warn">v{heldVersion} held</Tag>}
      {rollout && (
        <Tag tone="info">
          v{rollout.candidate} at {rollout.percent}%
        </Tag>
      )}
      {holdout && <Tag>withheld from {holdout.percent}%</Tag>}
      {state === 'active' && verdict !== 'pass' && <StatusTag status={verdict} />}
      <ScopeTag scope={scope} />
    </>
  );
}

/** Whose it is, and whether the caller's own agents get it. */
export function TeamTags({ skill: { owner, selected, fixed } }: { skill: SkillItem }) {
  return (
    <>
      <OwnerTag owner={owner} />
      {fixed && <Tag tone="info">fixed</Tag>}
      {selected === false && <Tag>not selected</Tag>}
    </>
  );
}

const Row = memo(function Row({ skill, to }: { skill: SkillItem; to: string }) {
  const { key, name, description, category, trust, version } = skill;
  return (
    <Link to={to} className={styles.row}>
      <div>
        <div className={styles.name}>
          <strong>
            <Visible text={isOutsideAscii(name) ? name.slice(0, MOST_NAMED).toWellFormed() : key} />
          </strong>
          {isOutsideAscii(name) && <small>{key}</small>}
          <StandingTags skill={skill} />
          <TeamTags skill={skill} />
        </div>
        <p>
          <Visible text={description.slice(0, MOST_DESCRIBED).toWellFormed()} />
        </p>
      </div>
      <small>
        <Visible text={category} />
      </small>
      <small>{trust}</small>
      <small>v{version}</small>
    </Link>
  );
});

/** Only the rows near the viewport exist. */
export function SkillRows({ skills, asOf }: { skills: SkillItem[]; asOf?: string }) {
  const view = useView();
  const [list, setList] = useState<HTMLElement | null>(null);
  const rows = useWindowVirtualizer({
    count: skills.length,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
    scrollMargin: list?.offsetTop ?? 0,
  });
  return (
    <ul
      ref={setList}
      aria-label="Skills"
      className={styles.rows}
      style={{ height: skills.length * ROW_HEIGHT }}
    >
      {rows.getVirtualItems().map(({ index }) => {
        const skill = skills[index];
        return (
          skill && (
            <li
              key={index}
              aria-posinset={index + 1}
              aria-setsize={skills.length}
              style={{ height: ROW_HEIGHT, top: index * ROW_HEIGHT }}
            >
              <Row skill={skill} to={skillPath(skill, { view, asOf })} />
            </li>
          )
        );
      })}
    </ul>
  );
}
