import { Text } from '@mantine/core';
import { useSession } from '../../api/session.js';

export function Account() {
  return <Text size="sm">{useSession().name}</Text>;
}
