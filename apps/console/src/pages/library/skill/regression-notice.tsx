import { rateOf, RegressionActions } from '../../../skill/regression-actions.js';
import { Notice } from '../../../ui/tones.js';
import { useMay, useOutcomes, type Subject } from './use-skill.js';

export function RegressionNotice({ subject }: { subject: Subject }) {
  const may = useMay(subject);
  const regression = useOutcomes(subject).data?.regression;
  if (!regression) return null;
  const { version, baseline } = regression;
  return (
    <Notice
      tone="warn"
      title={`Version ${version} does clearly worse than version ${baseline.version}`}
      action={<RegressionActions key={version} regression={regression} may={may} />}
    >
      When it was flagged, it had succeeded in {rateOf(regression)}, against {rateOf(baseline)}.
    </Notice>
  );
}
