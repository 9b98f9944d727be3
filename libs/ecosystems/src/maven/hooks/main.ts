import { runWrapper } from '../../reports/hooks/run-wrapper';
import { wrapMaven } from '../wrapper';

void runWrapper(wrapMaven);
