import { runWrapper } from '../../reports/hooks/run-wrapper';
import { wrapGo } from '../wrapper';

void runWrapper(wrapGo);
