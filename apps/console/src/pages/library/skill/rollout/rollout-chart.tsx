import { useState, type PointerEvent, type ReactNode } from 'react';
import {
  describeInterval,
  signedPoints,
  type Arm,
  type RolloutPoint,
  type RolloutReport,
} from '#libs/shared/contracts';
import { formatPercent, formatTime } from '../../../../ui/format.js';
import styles from './rollout.module.css';
import { axisOver, clockFor, type Axis } from './scales.js';

const ARMS = ['stable', 'candidate'] as const;
/** A step that is narrower than this share of the chart has no room for its name. */
const NAMED_WIDTH = 12;
/** The first intervals span nearly everything. The axis leaves them cut off, so that the later ones can be read. */
const WIDEST_SHOWN = 2;

type Place = [x: number, y: number];
type Placed = RolloutPoint & { x: number };

const pathOf = (places: Place[]) => places.map(([x, y], index) => `${index ? 'L' : 'M'}${x} ${y}`).join('');
const rateOf = (rate: number | null) => (rate === null ? 'none yet' : formatPercent(rate));

function Line({ places, mark, dot }: { places: Place[]; mark: Arm; dot?: Place }) {
  return (
    <>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" data-mark={mark}>
        <path className={styles.line} d={pathOf(places)} />
      </svg>
      {dot && <i className={styles.dot} data-mark={mark} style={{ left: `${dot[0]}%`, top: `${dot[1]}%` }} />}
    </>
  );
}

function Key({ mark, children }: { mark: Arm | 'band'; children: ReactNode }) {
  return (
    <span>
      <i className={styles.key} data-mark={mark} /> {children}
    </span>
  );
}

interface PanelProps {
  title: string;
  keys: ReactNode;
  axis: Axis;
  label: (tick: number) => string;
  /** Where the steps begin, and where the pointer is. */
  rules: number[];
  children: ReactNode;
}

function Panel({ title, keys, axis, label, rules, children }: PanelProps) {
  return (
    <>
      <div className={styles.legend}>
        <strong>{title}</strong>
        {keys}
      </div>
      <div className={styles.plot}>
        {axis.ticks.map((tick) => (
          <div key={tick} className={styles.tick} data-zero={tick === 0} style={{ top: `${axis.y(tick)}%` }}>
            <span>{label(tick)}</span>
          </div>
        ))}
        {rules.map((x, index) => (
          <i key={index} className={styles.rule} style={{ left: `${x}%` }} />
        ))}
        {children}
      </div>
    </>
  );
}

interface Drawn {
  report: RolloutReport;
  points: Placed[];
  /** The point under the pointer, or else the newest. */
  marked: Placed | undefined;
  rules: number[];
}

function Rates({ report, points, marked, rules }: Drawn) {
  const axis = axisOver(points.flatMap((point) => ARMS.flatMap((arm) => point[arm].successRate ?? [])));
  const placesOf = (point: Placed | undefined, arm: Arm): Place[] => {
    const rate = point?.[arm].successRate ?? null;
    return point && rate !== null ? [[point.x, axis.y(rate)]] : [];
  };
  const keys = ARMS.map((arm) => (
    <Key key={arm} mark={arm}>
      v{report[arm].version}, {arm}
    </Key>
  ));
  return (
    <Panel title="Success rate" keys={keys} axis={axis} label={formatPercent} rules={rules}>
      {ARMS.map((arm) => (
        <Line
          key={arm}
          mark={arm}
          places={points.flatMap((point) => placesOf(point, arm))}
          dot={placesOf(marked, arm)[0]}
        />
      ))}
    </Panel>
  );
}

function Differences({ report: { stable, candidate }, points, marked, rules }: Drawn) {
  const known = points.flatMap(({ x, difference }) => (difference ? { x, ...difference } : []));
  const last = known.at(-1);
  if (!last) return null;
  const readable = known.filter(({ low, high }) => high - low <= WIDEST_SHOWN * (last.high - last.low));
  const axis = axisOver([
    0,
    ...known.map(({ estimate }) => estimate),
    ...readable.flatMap(({ low, high }) => [low, high]),
  ]);
  const edge = (side: 'low' | 'estimate' | 'high') =>
    known.map((each): Place => [each.x, axis.y(each[side])]);
  const keys = (
    <>
      <Key mark="candidate">
        v{candidate.version} less v{stable.version}
      </Key>
      <Key mark="band">90% interval</Key>
    </>
  );
  return (
    <Panel
      title="Difference, in points"
      keys={keys}
      axis={axis}
      label={(tick) => signedPoints(tick, 0)}
      rules={rules}
    >
      <svg viewBox="0 0 100 100" preserveAspectRatio="none">
        <path className={styles.band} d={`${pathOf([...edge('high'), ...edge('low').reverse()])}Z`} />
      </svg>
      <Line
        mark="candidate"
        places={edge('estimate')}
        dot={marked?.difference ? [marked.x, axis.y(marked.difference.estimate)] : undefined}
      />
    </Panel>
  );
}

function Tip({ report, point }: { report: RolloutReport; point: Placed }) {
  const { at, x, difference } = point;
  return (
    <div className={styles.tip} role="tooltip" style={{ left: `${x}%`, translate: `${-x}%` }}>
      <strong>{formatTime(at)}</strong>
      {ARMS.map((arm) => (
        <div key={arm}>
          <Key mark={arm}>v{report[arm].version}</Key> <b>{rateOf(point[arm].successRate)}</b>
        </div>
      ))}
      {difference && (
        <div>
          <Key mark="band">Interval</Key> <b>{describeInterval(difference)}</b>
        </div>
      )}
    </div>
  );
}

/** Both arms' success rates over time, above their difference in the band of its interval. */
export function RolloutChart({ report, summary }: { report: RolloutReport; summary: string }) {
  const [pointedAt, setPointedAt] = useState<string>();
  const { history, timeline, startedAt } = report;
  const start = Date.parse((history.length > 1 && history[0]?.at) || startedAt);
  const span = Math.max(1, Date.parse(history.at(-1)?.at ?? startedAt) - start);
  const xOf = (at: string) => Math.max(0, Math.min(100, (100 * (Date.parse(at) - start)) / span));
  const points = history.map((point) => ({ ...point, x: xOf(point.at) }));
  const pointed = points.find(({ at }) => at === pointedAt);
  const steps = timeline
    .filter(({ type }) => type === 'started' || type === 'advanced')
    .map(({ at, percent }) => ({ x: xOf(at), percent }));
  const drawn = { report, points, marked: pointed ?? points.at(-1), rules: steps.slice(1).map(({ x }) => x) };
  const clock = clockFor(span);

  function point({ clientX, currentTarget }: PointerEvent) {
    const { left, width } = currentTarget.getBoundingClientRect();
    const distance = ({ x }: Placed) => Math.abs(left + (x * width) / 100 - clientX);
    setPointedAt(points.toSorted((one, other) => distance(one) - distance(other))[0]?.at);
  }

  return (
    <div
      className={styles.chart}
      role="img"
      aria-label={summary}
      onPointerMove={point}
      onPointerDown={point}
      onMouseLeave={() => setPointedAt(undefined)}
    >
      <Rates {...drawn} />
      <Differences {...drawn} />
      <div className={styles.shares}>
        {steps.map(({ x, percent }, index) => {
          const width = (steps[index + 1]?.x ?? 100) - x;
          return (
            <span key={percent} style={{ width: `${width}%` }}>
              {width >= NAMED_WIDTH && `At ${percent}%`}
            </span>
          );
        })}
      </div>
      <div className={styles.dates}>
        {[0, 0.5, 1].map((part) => (
          <span key={part}>{clock.format(start + part * span)}</span>
        ))}
      </div>
      {pointed && <Tip report={report} point={pointed} />}
    </div>
  );
}
