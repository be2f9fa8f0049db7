export { runSchedule } from './run.js';
export { syncSchedules } from './sync.js';
