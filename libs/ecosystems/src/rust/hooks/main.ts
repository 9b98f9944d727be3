import { runWrapper } from '../../reports/hooks/run-wrapper';
import { wrapCargo } from '../wrapper';

void runWrapper(wrapCargo);
