import { useOrg } from '../../api/org.js';
import { ReadModels } from '../../read-models/read-models.js';

export function Component() {
  return <ReadModels slug={useOrg().org} />;
}
