import { useOrg } from '../../api/org.js';
import { ReadModels } from '../operator/read-models.js';

export function Component() {
  return <ReadModels slug={useOrg().org} />;
}
